// The names that a file of a game's library declares, with their help. Nothing here touches the page.

import { cpp, javascript, python, rust } from "../vendor/codemirror.js";

/** @typedef {import("./names.js").Name} Name */
/** @typedef {ReturnType<ReturnType<typeof python>["language"]["parser"]["parse"]>["topNode"]} Node */

const SYNTAXES = { py: python, js: javascript, mjs: javascript, rs: rust };

// The sets below hold the grammars' names for their nodes, in all the languages together.
const set = (/** @type {string} */ names) => new Set(names.split(/\s+/));
/** What declares members under a name of its own. */
const CONTAINERS = set(`ClassDefinition ClassDeclaration ClassSpecifier StructSpecifier EnumSpecifier NamespaceDefinition
  StructItem EnumItem ImplItem TraitItem ModItem`);
const BODIES = set("Body ClassBody FieldDeclarationList DeclarationList EnumeratorList EnumVariantList");
const DECLARATIONS = set(`FunctionDefinition AssignStatement FunctionDeclaration VariableDeclaration MethodDeclaration
  PropertyDeclaration Declaration FieldDeclaration Enumerator AliasDeclaration FunctionItem ConstItem StaticItem TypeItem EnumVariant`);
/** What only stands around a declaration. */
const WRAPPERS = set("DecoratedStatement ExportDeclaration TemplateDeclaration AttributeItem LinkageSpecification DeclarationList");
const NAMES = set("VariableName VariableDefinition PropertyDefinition Identifier FieldIdentifier BoundIdentifier");
const COMMENT = /^\s*(?:\/\/+!?|\/\*+|\*+\/?|#(?![\w[]))\s?/;

/** @param {Node} node */
function childrenOf(node) {
  const children = [];
  for (let child = node.firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

/**
 * C++ hides a name in declarators, one for each `*`, `&`, `(` or `=`.
 * @param {Node} node
 * @returns {Node[]}
 */
function namesOf(node) {
  const children = childrenOf(node);
  const end = children.findIndex(({ name }) => /^(AssignOp|Equals|UpdateOp|=|\[)$/.test(name));
  return children.slice(0, end < 0 ? undefined : end).flatMap((child) => {
    if (NAMES.has(child.name)) return child;
    return child.name.endsWith("Declarator") ? namesOf(child).slice(0, 1) : [];
  });
}

/**
 * The first line of its docstring, or of the comment above it.
 * @param {Node} node
 * @param {string} text
 */
function helpOf(node, text) {
  const docstring = node.getChild("Body")?.getChild("ExpressionStatement");
  if (docstring?.firstChild?.name === "String" && docstring.prevSibling?.name === ":") {
    return text.slice(docstring.from, docstring.to).replace(/^\w?["']+\s*|["']+$/g, "").split("\n")[0];
  }
  const above = text.slice(Math.max(0, node.from - 2000), node.from).split("\n").slice(0, -1);
  while (/^\s*(#\[|@|template)/.test(above.at(-1) ?? "")) above.pop();
  const comment = above.slice(above.findLastIndex((line) => !COMMENT.test(line)) + 1);
  return comment.map((line) => line.replace(COMMENT, "").replace(/\*\/\s*$/, "").trim()).find(Boolean) ?? "";
}

/**
 * @param {Node} parent
 * @param {string} owner
 * @param {string} text
 * @returns {Name[]}
 */
function declaredUnder(parent, owner, text) {
  const slice = (/** @type {Node} */ node) => text.slice(node.from, node.to);
  return childrenOf(parent).flatMap((node) => {
    if (WRAPPERS.has(node.name)) return declaredUnder(node, owner, text);
    const signature = slice(node).slice(0, 120).replace(/\s*(\{|[:;]?\s*\n|;$).*/s, "");
    const entry = (/** @type {Node} */ name) => ({ owner, name: slice(name), signature, help: helpOf(node, text) });
    const types = childrenOf(node).filter(({ name }) => name === "TypeIdentifier");
    if (DECLARATIONS.has(node.name)) return (/Alias|TypeItem/.test(node.name) ? types.slice(0, 1) : namesOf(node)).map(entry);
    // In `impl Trait for Type`, the type comes last.
    const name = CONTAINERS.has(node.name) ? (namesOf(node)[0] ?? types.at(-1)) : undefined;
    if (!name) return [];
    const body = childrenOf(node).find((child) => BODIES.has(child.name));
    const members = body ? declaredUnder(body, slice(name), text) : [];
    const fields = [...slice(node).matchAll(/\b(?:self|this)\.(\w+)\s*(?::[^=\n]+)?=(?!=)/g)];
    members.push(...fields.map(([, field]) => ({ owner: slice(name), name: field, signature: `${slice(name)}.${field}`, help: "" })));
    return node.name === "ImplItem" ? members : [entry(name), ...members];
  });
}

/**
 * @param {import("./page.js").SourceFile} file
 * @returns {Name[]}
 */
export function declaredIn({ path, text }) {
  const [, stem = "", extension = ""] = path.replace(/\/(__init__|index|mod)\./, ".").match(/([^/]*)\.(\w+)$/) ?? [];
  const syntax = SYNTAXES[/** @type {keyof SYNTAXES} */ (extension.toLowerCase())] ?? cpp;
  const all = declaredUnder(syntax().language.parser.parse(text).topNode, "", text);
  const names = all.filter(({ name }) => /^\p{L}[\p{L}\p{N}_]*$/u.test(name) && name !== "constructor");
  // `game` is what bots call a state of the rules, far more often than their module.
  if (syntax === cpp || stem === "game") return names;
  // A name can be imported by itself, or written after its module's.
  const inModule = names.filter(({ owner }) => !owner).map((name) => ({ ...name, owner: stem }));
  return [...names, ...inModule, { owner: "", name: stem, signature: "", help: "" }];
}
