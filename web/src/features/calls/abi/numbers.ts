/** Numbers, as forgivingly as the page's other fields take them (pyvm/formats/pastes/values.py). */

const UNITS: Record<string, number> = {
  wei: 0,
  kwei: 3,
  mwei: 6,
  gwei: 9,
  szabo: 12,
  finney: 15,
  ether: 18,
  eth: 18,
};
const WITH_UNIT = new RegExp(`^(.*[\\d.]|0x.* ) *(${Object.keys(UNITS).join("|")})$`);
const GROUPED = /^[1-9]\d{0,2}([, '])\d{3}(?:\1\d{3})*(?:\.\d+)?$/;
const DECIMAL = /^(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([+-]?\d{1,3}))?n?$/;
const POWER = /^(\d{1,3}) ?(?:\*\*|\^) ?(\d{1,3})(?: ?([+-]) ?(\d+))?$/;
const LONGEST = 200;

export const quoted = (text: string) => `“${text.length > 40 ? `${text.slice(0, 40)}…` : text}”`;

/** `type` is such as "uint8" or "int256". */
export function readInteger(typed: string, type: string): bigint {
  const bits = BigInt(type.match(/\d+/)?.[0] ?? 256);
  const signed = type.startsWith("int");
  const most = (1n << (signed ? bits - 1n : bits)) - 1n;
  const least = signed ? -most - 1n : 0n;
  if (typed.length > LONGEST) throw new Error(`${quoted(typed)} is far too long for a number`);
  const text = typed.toLowerCase().replaceAll("_", "").replace("−", "-").replace(/\s+/g, " ");
  if (text === "max" || text === `type(${type}).max`) return most;
  if (text === "min" || text === `type(${type}).min`) return least;
  const value = text ? readAmount(text) : 0n;
  if (value < 0n && !signed) throw new Error(`a ${type} cannot be negative`);
  if (value < least || value > most) {
    const power = `2**${signed ? bits - 1n : bits}`;
    const range =
      bits > 32n ? `${signed ? `-${power}` : 0} to ${power} - 1` : `${least} to ${most}`;
    throw new Error(`this does not fit: ${type} holds ${range}`);
  }
  return value;
}

function readAmount(text: string): bigint {
  const [, amount = text, unit = "wei"] = text.match(WITH_UNIT) ?? [];
  const zeros = UNITS[unit] ?? 0;
  const sign = amount.startsWith("-") ? -1n : 1n;
  let digits = amount.replace(/^[-+]/, "").trim();
  if (zeros && /^\d+,\d+$/.test(digits)) {
    const either = `${digits.replace(",", ".")} or ${digits.replace(",", "")}`;
    throw new Error(`the comma could mean two things; write ${either}`);
  }
  if (GROUPED.test(digits)) digits = digits.replace(/[, ']/g, "");
  if (!zeros && /^[1-9]\d{0,2}(?:\.\d{3})+$/.test(digits)) {
    throw new Error(`the point in ${quoted(digits)} is unclear; write the number without it`);
  }
  const decimal = digits.match(DECIMAL);
  if (decimal) {
    const [, whole = "", fraction = "", exponent = "0"] = decimal;
    const shift = zeros + Number(exponent) - fraction.length;
    const [written, scale] = [BigInt(whole + fraction), 10n ** BigInt(Math.abs(shift))];
    if (shift >= 0) return sign * written * scale;
    if (written % scale === 0n) return (sign * written) / scale;
    throw new Error(`${quoted(text)} does not come to a whole number`);
  }
  const scale = 10n ** BigInt(zeros);
  if (/^0x[\da-f]+$/.test(digits)) return sign * BigInt(digits) * scale;
  const [, base, exponent, operator, term = "0"] = digits.match(POWER) ?? [];
  if (!base || !exponent) {
    throw new Error(`${quoted(text)} is not a number, such as 1_000, 0x3e8 or 1.5 ether`);
  }
  const power = sign * BigInt(base) ** BigInt(exponent);
  return (operator === "-" ? power - BigInt(term) : power + BigInt(term)) * scale;
}
