// Rewrites the JavaScript in the working folder, for node.py. Each function is marked with its place, in a comment
// that `toString` gives back, and each call first shows its callee to node_record.cjs.
const fs = require("node:fs");
const path = require("node:path");
const ts = require(require.resolve("typescript", { paths: [process.cwd(), ...module.paths] }));

const lineOf = (node) => node.getSourceFile().getLineAndCharacterOfPosition(node.getStart()).line + 1;
const lastName = (node) => (ts.isPropertyAccessExpression(node) ? node.name : node);
const isAssignment = (node) => ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.EqualsToken;

// What a function or class is called by: what it is stored as, or else its own name.
function nameOf(node) {
  const { parent } = node;
  const holder = isAssignment(parent) ? lastName(parent.left) : parent.initializer === node ? parent.name : undefined;
  return [holder, node.name].find((each) => each && ts.isMemberName(each) && each.text !== "exports");
}

function* marks(node, file) {
  const name = nameOf(node);
  const place = JSON.stringify(name ? [file, lineOf(name), name.text] : []);
  // The mark ends the text, so that it is not taken for that of a function inside.
  if (ts.isClassLike(node) || ts.isBlock(node.body)) yield [node.end - 1, `/*@${place}*/`];
  else yield* [[node.body.getStart(), "("], [node.body.end, `/*@${place}*/)`]];
}

function* reports(call, file) {
  let callee = call.expression;
  const isBorrowed = ts.isPropertyAccessExpression(callee) && ["call", "apply"].includes(callee.name.text);
  if (isBorrowed) callee = callee.expression;
  const name = lastName(callee);
  if (!ts.isMemberName(name) || ["require", "eval"].includes(callee.text)) return;
  const site = `'${JSON.stringify([file, lineOf(name), name.text]).replace(/['\\]/g, "\\$&")}'`;
  const wrap = (node, before, after) => [[node.getStart(), before], [node.end, after]];
  if (ts.isNewExpression(call)) yield* wrap(callee, `(__traced.value(${site}, `, "))");
  else if (name === callee) yield* wrap(callee, `__traced.value(${site}, `, ")");
  else if (callee.expression.kind === ts.SyntaxKind.SuperKeyword) yield* wrap(call, `__traced.after(${site}, ${callee.getText()}, `, ")");
  else if (ts.isOptionalChain(callee.expression)) return; // brackets would end the chain
  else if (!ts.isPrivateIdentifier(name)) yield* wrap(callee.expression, `__traced.member(${site}, "${name.text}", `, ")");
}

function rewrite(file) {
  const text = fs.readFileSync(file, "utf8");
  const insertions = [];
  const visit = (node) => {
    const isFunction = ts.isFunctionLike(node) && node.body && !ts.isConstructorDeclaration(node);
    const own = isFunction || ts.isClassLike(node) ? marks(node, file) : ts.isCallOrNewExpression(node) ? reports(node, file) : [];
    const [opening, closing] = own;
    if (opening) insertions.push(opening);
    ts.forEachChild(node, visit);
    if (closing) insertions.push(closing);
  };
  visit(ts.createSourceFile(file, text, ts.ScriptTarget.Latest, true));
  insertions.sort((a, b) => a[0] - b[0]);
  const pieces = insertions.map(([at, added], index) => added + text.slice(at, insertions[index + 1]?.[0]));
  fs.writeFileSync(file, text.slice(0, insertions[0]?.[0]) + pieces.join(""));
}

for (const file of ts.sys.readDirectory(".", [".js", ".cjs", ".mjs"], ["**/node_modules"])) {
  if (!fs.lstatSync(file).isSymbolicLink()) rewrite(path.relative(".", file));
}
