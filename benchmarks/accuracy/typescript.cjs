// Prints the calls of the repository in the working folder, for typescript.py: [path, line, name, targets].
// Calls of parameters and of other values whose function the compiler does not know are left out.
const path = require("node:path");
const ts = require(require.resolve("typescript", { paths: [process.cwd(), ...module.paths] }));

function programOf(config) {
  const defaults = { compilerOptions: { allowJs: true, jsx: "preserve", module: "preserve", target: "esnext" } };
  const read = config ? ts.readConfigFile(config, ts.sys.readFile) : { config: defaults };
  if (read.error) throw new Error(ts.flattenDiagnosticMessageText(read.error.messageText, "\n"));
  const parsed = ts.parseJsonConfigFileContent(read.config, ts.sys, path.resolve(path.dirname(config ?? ".")));
  return ts.createProgram(parsed.fileNames, parsed.options);
}

const pathOf = (node) => path.relative(".", node.getSourceFile().fileName);
const isOurs = (node) => !/^\.\.|(^|\/)node_modules\//.test(pathOf(node));

function placeOf(name) {
  const { line } = name.getSourceFile().getLineAndCharacterOfPosition(name.getStart());
  return [pathOf(name), line + 1, name.getText()];
}

function calledName(node) {
  const isTag = ts.isJsxOpeningLikeElement(node) && !/^[a-z][^.]*$/.test(node.tagName.getText());
  const callee = isTag ? node.tagName : ts.isCallOrNewExpression(node) ? node.expression : undefined;
  const name = callee && ts.isPropertyAccessExpression(callee) ? callee.name : callee;
  return name && ts.isMemberName(name) ? name : undefined;
}

function isFunction(node) {
  const isHeld = ts.isVariableDeclaration(node) || ts.isPropertyDeclaration(node);
  if (isHeld) return node.initializer !== undefined && ts.isFunctionLike(node.initializer);
  const kinds = [ts.isFunctionDeclaration, ts.isMethodDeclaration, ts.isMethodSignature, ts.isClassDeclaration];
  return node.name !== undefined && kinds.some((is) => is(node));
}

function callsIn(program) {
  const checker = program.getTypeChecker();
  const found = [];
  const visit = (node) => {
    const name = calledName(node);
    let symbol = name && checker.getSymbolAtLocation(name);
    if (symbol && symbol.flags & ts.SymbolFlags.Alias) symbol = checker.getAliasedSymbol(symbol);
    const declarations = symbol?.declarations ?? [];
    // Of several signatures, the one with the body comes first.
    const functions = declarations.filter(isOurs).filter(isFunction).sort((a, b) => !a.body - !b.body);
    if (functions.length || (declarations.length && !declarations.some(isOurs))) {
      found.push([...placeOf(name), functions.map((each) => placeOf(each.name))]);
    }
    ts.forEachChild(node, visit);
  };
  program.getSourceFiles().filter(isOurs).forEach(visit);
  return found;
}

const given = process.argv.slice(2);
const configs = given.length ? given : [ts.sys.fileExists("tsconfig.json") ? "tsconfig.json" : undefined];
console.log(JSON.stringify(configs.flatMap((each) => callsIn(programOf(each)))));
