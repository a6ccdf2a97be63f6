// Prints each call in the given files as a line of JSON. roslyn.py builds and runs it.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.Json;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

const string ImplicitUsings = """
    global using System; global using System.Collections.Generic; global using System.IO; global using System.Linq;
    global using System.Net.Http; global using System.Threading; global using System.Threading.Tasks;
    """;

var given = CSharpCommandLineParser.Default.Parse(args, Directory.GetCurrentDirectory(), null);
var trees = given.SourceFiles
    .Select(each => CSharpSyntaxTree.ParseText(File.ReadAllText(each.Path), given.ParseOptions, each.Path))
    .ToList();
var compilation = CSharpCompilation.Create(
    "all",
    [.. trees, CSharpSyntaxTree.ParseText(ImplicitUsings, given.ParseOptions)],
    given.MetadataReferences.Select(each => MetadataReference.CreateFromFile(each.Reference)),
    given.CompilationOptions);

foreach (var tree in trees)
{
    var model = compilation.GetSemanticModel(tree);
    foreach (var name in tree.GetRoot().DescendantNodes().OfType<SimpleNameSyntax>())
    {
        var whole = name.Parent switch
        {
            MemberAccessExpressionSyntax access when access.Name == name => access,
            MemberBindingExpressionSyntax binding => binding,
            _ => (SyntaxNode)name,
        };
        if (whole.Parent is InvocationExpressionSyntax call)
        {
            var site = Place(name.GetLocation(), name.Identifier.ValueText);
            Console.WriteLine(JsonSerializer.Serialize(site.Append(Targets(model, call, name))));
        }
    }
}

static object Targets(SemanticModel model, InvocationExpressionSyntax call, SimpleNameSyntax name)
{
    // An argument of unknown type suits every overload, so the compiler's choice is no longer the truth.
    var isBlind = call.ArgumentList.Arguments.Any(each => model.GetTypeInfo(each.Expression).Type is IErrorTypeSymbol);
    if (isBlind || model.GetSymbolInfo(name).Symbol is not IMethodSymbol method)
        return null;
    var declared = (method.ReducedFrom ?? method).OriginalDefinition;
    return new[] { declared.PartialImplementationPart, declared }
        .SelectMany(each => each?.Locations ?? [])
        .Where(each => each.IsInSource && !declared.IsImplicitlyDeclared)
        .Select(each => Place(each, method.Name));
}

static IEnumerable<object> Place(Location at, string name) =>
    [Path.GetRelativePath(".", at.SourceTree.FilePath), at.GetLineSpan().StartLinePosition.Line + 1, name];
