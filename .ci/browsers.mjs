// Fails where the viewer uses a built-in that one of package.json's `browserslist` lacks, by MDN's data.

import { createRequire } from "node:module";
import { relative, resolve } from "node:path";
import { isIdentifier, isObjectBindingPattern, isTypeNode } from "typescript/ast/is";
import { API } from "typescript/sync";

const require = createRequire(import.meta.url);
const { api: web, javascript } = require("@mdn/browser-compat-data");
const BUILT_INS = { ...web, ...javascript.builtins, ...javascript.builtins.Intl };
const OLDEST = require("../package.json").browserslist.map((entry) =>
  entry.replace("ios_saf", "safari_ios").split(" >= "),
);
const STANDARD_LIBRARY = /\/lib\.[\w.]+\.d\.ts$/;
const byVersion = new Intl.Collator("en", { numeric: true }).compare;

function supports(statements, version) {
  return [statements]
    .flat()
    .some(({ version_added: added, version_removed, prefix, alternative_name, flags }) => {
      const plain = !(version_removed || prefix || alternative_name || flags);
      return plain && added && added !== "preview" && byVersion(added.replace("≤", ""), version) <= 0;
    });
}

function* identifiersIn(node) {
  if (isIdentifier(node)) yield node;
  const children = [];
  node.forEachChild((child) => void children.push(child));
  for (const child of children) if (!isTypeNode(child)) yield* identifiersIn(child);
}

/** The interface that a member is declared in, or the variable that it is a static member of. */
function ownerOf({ parent }) {
  const name = (parent?.name ?? parent?.parent?.name)?.text ?? "";
  return { name: name.replace(/^Readonly|Constructor$/, ""), isStatic: !parent?.name };
}

/** MDN lists a mixin's members under the interfaces that include it, and a typed array's under one name. */
function featureOf(symbol) {
  const declaration = symbol.declarations.find(({ path }) => STANDARD_LIBRARY.test(path))?.resolve();
  if (!declaration) return undefined;
  const owner = ownerOf(declaration);
  const member = owner.isStatic ? [`${symbol.name}_static`, symbol.name] : [symbol.name];
  const known = [BUILT_INS[owner.name], /^\w+Array$/.test(owner.name) && BUILT_INS.TypedArray];
  const holders = known[0] ? known : [web.Element, web.HTMLElement, web.Document, web.Window, web];
  const global = !owner.name && BUILT_INS[symbol.name];
  return (global || holders.flatMap((holder) => member.map((name) => holder?.[name])).find(Boolean))
    ?.__compat;
}

/** In `const { size } = thing`, the name's own symbol is the new variable's. */
function symbolOf(name, checker) {
  const pattern = name.parent.parent;
  if (!pattern || !isObjectBindingPattern(pattern)) return checker.getSymbolAtLocation(name);
  return checker.getPropertyOfType(checker.getTypeAtLocation(pattern), name.text);
}

function* faultsIn(file, checker) {
  for (const name of identifiersIn(file)) {
    const symbol = symbolOf(name, checker);
    const { support } = (symbol && featureOf(symbol)) ?? {};
    const lacking = OLDEST.filter(([browser, version]) => support && !supports(support[browser], version));
    if (!lacking.length) continue;
    const line = file.text.slice(0, name.end).split("\n").length;
    const browsers = lacking.map((browser) => browser.join(" ")).join(", ");
    yield `${relative(".", file.fileName)}:${line}: ${symbol.name} is not in ${browsers}`;
  }
}

const compiler = new API();
const openProjects = [resolve("tsconfig.json")];
const [{ program, checker }] = compiler.createSnapshot({ openProjects }).getProjects();
const faults = program
  .getRootFileNames()
  .flatMap((name) => [...faultsIn(program.getSourceFile(name), checker)]);
compiler.close();
for (const fault of faults) console.error(fault);
process.exitCode = faults.length ? 1 : 0;
