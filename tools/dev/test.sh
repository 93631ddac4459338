# shellcheck shell=bash
# The parts of ./dev test.

announce() {
    echo "== Testing: $1, at $SECONDS s" >&2
}

# They compare WebAssembly's results with the command line's.
test_scripts() {
    configure_preset develop
    quietly cmake --build build-develop --target halowell
    if [[ $1 == web ]]; then
        install chromium firefox-esr xvfb libegl1 libgl1-mesa-dri
        build_web
    else
        build_package
    fi
    announce "$1"
    HALOWELL=$PWD/build-develop/halowell node --test --test-concurrency=2 --test-reporter=spec "$1"/test/*.test.js
}

test_installed() {
    if [[ $1 == python ]]; then
        install_python
        install_package
        announce python
        pytest --quiet
    else
        configure_preset develop
        install git man-db
        install_python
        quietly cmake --build build-develop --target halowell halowell_shared
        announce install
        tests/install/c.sh build-develop
        configure_preset core
        quietly cmake --build build-core
        tests/install/core.sh build-core "$PWD/node_modules/@echogarden/pffft-wasm/src"
        sharing_objects tests/install/python.sh
    fi
}

# These spend their time on long runs and statistics of code that other tests reach too.
LONG_TESTS='life_(outcome|results)|orbits|_accuracy|exact_(forces|runs)|cosmos_growth|measures|resuming|scene_taps'
LONG_TESTS+='|(tracker|cosmology)_runs'
# The thread sanitizer is slow, so it gets the tests that use threads hardest.
THREADED_TESTS='(threads|life|cosmos)_same_bits|index_properties|^halos$|subhalo_finder|portable|parts|tracker$'

test_preset() {
    configure_preset "$1"
    announce "$1"
    local targets=(all) ctest=(ctest --test-dir "build-$1" --parallel "$(nproc)" --output-on-failure)
    case $1 in
    # Open MPI frees little of its own memory, which the leak sanitizer would report.
    asan) ctest+=(-E "$LONG_TESTS|^ranks_") ;;
    tsan)
        ctest+=(-R "$THREADED_TESTS")
        # Few of the programs run, so only those are built.
        mapfile -t targets < <("${ctest[@]}" -N 2>/dev/null | sed -n '/_on_real_data$/!s/^ *Test *#[0-9]*: /test_/p')
        ;;
    fuzz) targets=(fuzzers) ;;
    esac
    quietly cmake --build "build-$1" --target "${targets[@]}"
    case $1 in
    # The sanitizers can fail to start where the kernel scatters addresses widely. Fixed addresses also make
    # libFuzzer's choices repeat.
    asan | tsan | fuzz) setarch -R "${ctest[@]}" ;;
    # Wine sets up its folder once, before tests start side by side, and its server must not outlive them.
    windows)
        quietly wineboot --init
        "${ctest[@]}"
        wineserver --wait
        ;;
    *) "${ctest[@]}" ;;
    esac
}

run_tests() {
    local part
    (($#)) || set -- develop asan tsan fuzz wasm arm windows js web install python
    if [[ ! -d ${HALOWELL_TEST_DATA:-} ]]; then
        echo "HALOWELL_TEST_DATA names no folder: tests on real data are skipped." >&2
        unset HALOWELL_TEST_DATA
    fi
    for part in "$@"; do
        case $part in
        js | web) test_scripts "$part" ;;
        install | python) test_installed "$part" ;;
        *) test_preset "$part" ;;
        esac
    done
}
