// Prints each call in the current folder's project that the TypeScript compiler traces into an installed package.
const path = require("path");
const ts = require(require.resolve("typescript", { paths: [process.cwd()] }));

const config = ts.getParsedCommandLineOfConfigFile("tsconfig.json", {}, ts.sys);
const program = ts.createProgram(config.fileNames, config.options);
const checker = program.getTypeChecker();
const calls = [];

function placeOf(node) {
  const file = node.getSourceFile();
  return [path.relative(".", file.fileName), file.getLineAndCharacterOfPosition(node.getStart()).line + 1];
}

function isInstalled(node) {
  const file = node.getSourceFile();
  return file.fileName.includes("node_modules/") && !program.isSourceFileDefaultLibrary(file);
}

function visit(node) {
  if (ts.isCallExpression(node) || ts.isNewExpression(node)) {
    const name = ts.isPropertyAccessExpression(node.expression) ? node.expression.name : node.expression;
    let symbol = ts.isIdentifier(name) && checker.getSymbolAtLocation(name);
    if (symbol && symbol.flags & ts.SymbolFlags.Alias) symbol = checker.getAliasedSymbol(symbol);
    const declared = symbol?.declarations ?? [];
    if (declared.length && declared.every(isInstalled)) {
      const signature = checker.getResolvedSignature(node)?.declaration;
      calls.push([...placeOf(name), name.text, [...declared, ...(signature ? [signature] : [])].map((each) => placeOf(each.name ?? each))]);
    }
  }
  ts.forEachChild(node, visit);
}

program.getSourceFiles().filter((file) => !file.fileName.includes("node_modules/")).forEach(visit);
console.log(JSON.stringify(calls));
