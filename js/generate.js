/**
 * Writes the JavaScript binding from Clang's syntax tree of js/bridge.h and the public headers:
 *   modules/binding.js, .d.ts   each struct's layout, each enum, and the type of each call
 *   exports.json                the functions that the modules export
 *   layout_check.c              assertions by which the compiler confirms those layouts
 * Usage: node generate.js TREE.json, in the build folder.
 */
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";

/** In wasm32 each is aligned to its own size. */
const SCALARS = {
  double: { codec: "f64", size: 8, typed: "number" },
  float: { codec: "f32", size: 4, typed: "number" },
  int: { codec: "i32", size: 4, typed: "number" },
  "unsigned int": { codec: "u32", size: 4, typed: "number" },
  "unsigned long": { codec: "u32", size: 4, typed: "number" },
  uint8_t: { codec: "u8", size: 1, typed: "number" },
  uint64_t: { codec: "u64", size: 8, typed: "number" },
  bool: { codec: "bool", size: 1, typed: "boolean" },
  _Bool: { codec: "bool", size: 1, typed: "boolean" },
  char: { codec: "text", size: 1, typed: "string" },
};
const POINTER = { codec: "u32", size: 4, typed: "Pointer" };
const STRING = { codec: "string", size: 4, typed: "string" };

/** A uint64_t field is a count, and so a number, unless its name says that it needs all 64 bits. */
const ID = { codec: "id", size: 8, typed: "bigint" };
const ID_NAMES = /^(id|other|seed|whole)$|_id$|user_data$/;

const tree = JSON.parse(readFileSync(process.argv[2], "utf8")).inner;
const ofKind = (nodes, kind) => (nodes ?? []).filter((node) => node.kind === kind);
const isOurs = (node) => node.name?.startsWith("hw_");
const camel = (name) => name.replace(/^hw_/, "").replace(/_(.)/g, (_, letter) => letter.toUpperCase());
const roundUp = (offset, alignment) => Math.ceil(offset / alignment) * alignment;

const aliases = new Map(ofKind(tree, "TypedefDecl").map((node) => [node.name, node.type.qualType]));
const functions = ofKind(tree, "FunctionDecl").filter((node) => ofKind(node.inner, "VisibilityAttr").length);
const structs = new Map();

/** The function, such as hw_kind_name, that gives an enum's values as words. */
function namerOf(name) {
  return functions.find((node) => node.type.qualType === `const char *(${name})`)?.name;
}

function describe(spelling) {
  const array = /^(.*?) ?((?:\[\d+\])+)$/.exec(spelling);
  if (array) {
    const item = describe(array[1]);
    const length = array[2].match(/\d+/g).reduce((product, side) => product * side, 1);
    const sized = { ...item, size: item.size * length, alignment: item.alignment ?? item.size };
    return item.codec === "text" ? sized : { ...sized, length, typed: `${item.typed}[]` };
  }
  if (spelling === "const char *") return STRING;
  if (spelling.includes("*")) return POINTER;
  const name = spelling.replace(/^const /, "");
  if (Object.hasOwn(SCALARS, name)) return SCALARS[name];
  if (structs.has(name)) return structs.get(name);
  if (aliases.get(name) === `enum ${name}`)
    return namerOf(name) ? { codec: `enum ${camel(name)}`, size: 4, typed: "string" } : SCALARS.int;
  const member = /^(hw_\w+)_set$/.exec(name)?.[1];
  if (member && namerOf(member)) return { codec: `set ${camel(member)}`, size: 4, typed: "string[]" };
  if (aliases.has(name)) return describe(aliases.get(name));
  throw new Error(`js/generate.js does not know the type ${spelling}`);
}

/** The members of an anonymous union count as the struct's own. A struct that a pointer only names has none. */
function layOut(record) {
  const layout = { fields: [], size: 0, alignment: 1 };
  for (const node of record.inner) {
    let member;
    if (node.kind === "RecordDecl" && node.completeDefinition) member = layOut(node);
    else if (node.kind === "FieldDecl" && node.name) {
      const type =
        node.type.qualType === "uint64_t" && ID_NAMES.test(node.name) ? ID : describe(node.type.qualType);
      member = { ...type, fields: [{ name: node.name, offset: 0, type }] };
    } else continue;
    const alignment = member.alignment ?? member.size;
    const start = record.tagUsed === "union" ? 0 : roundUp(layout.size, alignment);
    layout.fields.push(...member.fields.map((field) => ({ ...field, offset: start + field.offset })));
    layout.size = Math.max(layout.size, start + member.size);
    layout.alignment = Math.max(layout.alignment, alignment);
  }
  return { ...layout, size: roundUp(layout.size, layout.alignment) };
}

for (const record of ofKind(tree, "RecordDecl").filter((node) => isOurs(node) && node.completeDefinition)) {
  const name = camel(record.name);
  structs.set(record.name, { ...layOut(record), codec: `struct ${name}`, typed: `Structs["${name}"]` });
}

const enums = ofKind(tree, "EnumDecl").map((node) => {
  let next = 0;
  const values = ofKind(node.inner, "EnumConstantDecl").map(({ name, inner }) => {
    const value = Number(ofKind(inner, "ConstantExpr")[0]?.value ?? next);
    next = value + 1;
    return { name, value };
  });
  return { name: node.name, values };
});

/** WebAssembly passes a struct by its address, unless it is one scalar. */
function argumentType(spelling) {
  const { codec, fields } = describe(spelling);
  if (fields?.length === 1 && !fields[0].type.alignment)
    throw new Error(`${spelling} would be passed as a scalar, which js/generate.js does not handle`);
  if (fields || spelling.includes("*")) return "Pointer";
  return codec === "u64" ? "bigint" : "number";
}

function signatureOf(node) {
  const parameters = ofKind(node.inner, "ParmVarDecl").map(
    ({ name, type }) => `${camel(name).replace(/^function$/, "found")}: ${argumentType(type.qualType)}`,
  );
  const returned = node.type.qualType.split("(")[0].trim();
  const result = returned === "void" ? returned : argumentType(returned);
  return structs.has(returned)
    ? `_${node.name}(${["result: Pointer", ...parameters].join(", ")}): void;`
    : `_${node.name}(${parameters.join(", ")}): ${result};`;
}

const layouts = Object.fromEntries(
  [...structs].map(([name, { size, fields }]) => [
    camel(name),
    {
      size,
      fields: fields.map(({ name, offset, type }) => [camel(name), offset, type.codec, type.length ?? 0]),
    },
  ]),
);
const namers = Object.fromEntries(
  enums
    .filter(({ name }) => name && namerOf(name))
    .map(({ name, values }) => [camel(name), { call: `_${namerOf(name)}`, count: values.length }]),
);
const constants = enums.flatMap(({ values }) => values);
const failures = enums
  .find(({ name }) => name === "hw_status")
  .values.filter(({ value }) => value !== 0)
  .map(({ name }) => name.replace("HW_", "").toLowerCase());

function write(path, lines) {
  writeFileSync(
    path,
    ["/* Generated from the public headers by js/generate.js. */", ...lines, ""].join("\n"),
  );
}

mkdirSync("modules", { recursive: true });
write("modules/binding.js", [
  `export const LAYOUTS = ${JSON.stringify(layouts)};`,
  `export const NAMERS = ${JSON.stringify(namers)};`,
  `export const FAILURES = ${JSON.stringify(failures)};`,
  ...constants.map(({ name, value }) => `export const ${name} = ${value};`),
]);
write("modules/binding.d.ts", [
  "export type Pointer = number;",
  "/** A field's `length` is 0 unless it is an array. */",
  "export type Field = [name: string, offset: number, codec: string, length: number];",
  "export const LAYOUTS: Record<keyof Structs, { size: number; fields: Field[] }>;",
  `export const NAMERS: Record<"${Object.keys(namers).join('" | "')}", { call: "_hw_kind_name"; count: number }>;`,
  "/** In the order of hw_status, after HW_OK. */",
  `export const FAILURES: readonly ${JSON.stringify(failures)};`,
  ...constants.map(({ name, value }) => `export const ${name}: ${value};`),
  "export interface Structs {",
  ...[...structs].map(
    ([name, { fields }]) =>
      `  ${camel(name)}: { ${fields.map(({ name, type }) => `${camel(name)}: ${type.typed}`).join("; ")} };`,
  ),
  "}",
  "export interface Calls {",
  "  _malloc(bytes: number): Pointer;",
  "  _free(at: Pointer): void;",
  ...functions.map((node) => `  ${signatureOf(node)}`),
  "}",
]);
write("layout_check.c", [
  '#include "bridge.h"',
  ...[...structs].flatMap(([record, { size, fields }]) => [
    `_Static_assert(sizeof(${record}) == ${size}, "${record}");`,
    ...fields.map(
      ({ name, offset }) => `_Static_assert(offsetof(${record}, ${name}) == ${offset}, "${name}");`,
    ),
  ]),
]);
writeFileSync(
  "exports.json",
  JSON.stringify(["_malloc", "_free", ...functions.map(({ name }) => `_${name}`)]),
);
