//go:build ignore

// Prints each call in the current folder's module that Go's type checker traces into vendor.
package main

import (
	"encoding/json"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

var places = token.NewFileSet()
var imports = importer.ForCompiler(places, "source", nil)

func placeOf(position token.Pos) (string, int) {
	root, _ := os.Getwd()
	place := places.Position(position)
	return strings.TrimPrefix(place.Filename, root+"/"), place.Line
}

func callsIn(folder string) (calls [][]any) {
	listed, _ := build.ImportDir(folder, 0)
	var files []*ast.File
	for _, name := range listed.GoFiles {
		if file, err := parser.ParseFile(places, filepath.Join(folder, name), nil, 0); err == nil {
			files = append(files, file)
		}
	}
	info := types.Info{Uses: map[*ast.Ident]types.Object{}}
	(&types.Config{Importer: imports, Error: func(error) {}}).Check(folder, places, files, &info)
	for _, file := range files {
		ast.Inspect(file, func(node ast.Node) bool {
			if call, isCall := node.(*ast.CallExpr); isCall {
				if selector, isSelector := call.Fun.(*ast.SelectorExpr); isSelector && info.Uses[selector.Sel] != nil {
					path, line := placeOf(selector.Sel.Pos())
					if home, at := placeOf(info.Uses[selector.Sel].Pos()); strings.HasPrefix(home, "vendor/") {
						calls = append(calls, []any{path, line, selector.Sel.Name, [][]any{{home, at}}})
					}
				}
			}
			return true
		})
	}
	return calls
}

func main() {
	var calls [][]any
	filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == "vendor" || path == ".git" {
			return fs.SkipDir
		}
		if entry.IsDir() {
			calls = append(calls, callsIn(path)...)
		}
		return nil
	})
	json.NewEncoder(os.Stdout).Encode(calls)
}
