#!/usr/bin/env bash
# Installs the wheel, the sdist and a Git repository, each in a new environment, and runs the main job.
# Those environments borrow NumPy, cffi and the build tools from the Python on the PATH, so no network is needed.
set -euo pipefail

project=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Each build sees its sources at the same relative paths as the checkout's builds, so ccache can serve it.
export TMPDIR=$work CCACHE_BASEDIR=$work SKBUILD_BUILD_DIR=build-wheel
borrowed=$(python -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
offline=(--quiet --no-build-isolation --no-index --no-deps --no-cache-dir)

try() {
    local environment=$work/$1
    python -m venv --without-pip "$environment"
    echo "$borrowed" >"$(echo "$environment"/lib/*/site-packages)/borrowed.pth"
    "$environment/bin/python" -m pip install "${offline[@]}" --ignore-installed --root-user-action ignore "$2"
    "$environment/bin/python" - <<'END'
import sys
import halowell

assert halowell.__file__.startswith(sys.prefix), halowell.__file__
assert halowell.Universe("phone").run().index().galaxies > 10
END
    "$environment/bin/halowell" run --preset phone --out "$environment/universe" >/dev/null
    test -s "$environment/universe/galaxies.csv"
    echo "ok: $1"
}

(cd "$project" && python -c "from scikit_build_core.build import build_sdist; build_sdist('$work')" >/dev/null)
cd "$work"
try sdist halowell-*.tar.gz
python -m pip wheel "${offline[@]}" halowell-*.tar.gz
try wheel halowell-*.whl

# A repository of its own, since the sources may be changed, or be no checkout.
mkdir repository
tar -xf halowell-*.tar.gz -C repository --strip-components 1 --no-same-owner --exclude PKG-INFO
git -C repository init --quiet --initial-branch main
git -C repository add .
git -C repository -c user.name=test -c user.email= commit --quiet --message "The sources"
try git "git+file://$work/repository"
