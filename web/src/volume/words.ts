/** A volume's numbers in the units that astronomers use, or bare where its file states none. */
import type { Kind, WorldInfo } from "halowell";

const PARSEC_CM = 3.085678e18;
const SUN_G = 1.989e33;
const KILOMETRE_CM = 1e5;
const LIGHT_YEARS_PER_PARSEC = 3.2616;

const LENGTHS = [
  ["Mpc", 1e6],
  ["kpc", 1e3],
  ["pc", 1],
] as const;

export const KIND_WORDS: Record<Kind, string> = {
  dark: "dark matter",
  gas: "gas",
  star: "stars",
  diffuse: "diffuse matter",
  well: "black holes",
  site: "halo centres",
  stellar_well: "stellar black holes",
  data_well: "dark black holes",
};

const digits = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const inWords = new Intl.NumberFormat("en", {
  notation: "compact",
  compactDisplay: "long",
  maximumSignificantDigits: 2,
});

export function numberOf(value: number): string {
  if (value === 0 || (Math.abs(value) >= 1e-3 && Math.abs(value) < 1e6)) return digits.format(value);
  const [mantissa = "", exponent = ""] = value.toExponential(1).split("e");
  const raised = exponent.replace(/./g, (sign) => "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"["0123456789-".indexOf(sign)] ?? "");
  return `${mantissa} × 10${raised}`;
}

export function redshiftOf(a: number): string {
  const redshift = 1 / a - 1;
  return redshift.toFixed(redshift < 10 ? 2 : 1);
}

export function ageOf(gigayears: number): string {
  return gigayears < 1
    ? `${digits.format(1000 * gigayears)} million years`
    : `${gigayears.toFixed(1)} billion years`;
}

export class Quantities {
  /** In one of the world's lengths; 0 if that is not known. */
  private readonly parsecs: number;
  private readonly perH: string;

  constructor(private readonly info: WorldInfo) {
    this.parsecs = info.units.lengthCm / PARSEC_CM;
    this.perH = info.units.hubble > 0 ? "/h" : "";
  }

  length(value: number): string {
    if (!this.parsecs) return numberOf(value);
    const parsecs = value * this.parsecs;
    const [name, size] = LENGTHS.find(([, least]) => parsecs >= 0.9995 * least) ?? LENGTHS[2];
    return `${numberOf(parsecs / size)} ${name}${this.perH}`;
  }

  mass(value: number): string {
    const { massG } = this.info.units;
    return massG ? `${numberOf((value * massG) / SUN_G)} M☉${this.perH}` : numberOf(value);
  }

  speed(value: number): string {
    const { velocityCmS } = this.info.units;
    return velocityCmS ? `${numberOf((value * velocityCmS) / KILOMETRE_CM)} km/s` : numberOf(value);
  }

  /** The longest round length that is at most `most`, and its name. */
  scale(most: number): { length: number; words: string } {
    const shown = most * (this.parsecs || 1);
    const decade = 10 ** Math.floor(Math.log10(shown));
    const length = (([5, 2].find((times) => times * decade <= shown) ?? 1) * decade) / (this.parsecs || 1);
    if (!this.parsecs) return { length, words: `${this.length(length)} in the file's unit` };
    // A file that is in units per h may not state its h.
    const hubble = this.perH ? this.info.cosmology?.hubble : 1;
    const lightYears = hubble
      ? inWords.format((length * this.parsecs * LIGHT_YEARS_PER_PARSEC) / hubble)
      : "";
    const today = this.info.a === 1 && !this.info.cosmology ? "" : " today";
    return { length, words: this.length(length) + (lightYears && ` · ${lightYears} light-years${today}`) };
  }
}
