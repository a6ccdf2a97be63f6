// A compiler plug-in that prints each call as a line of JSON. kotlin.py builds and loads it.
@file:OptIn(org.jetbrains.kotlin.compiler.plugin.ExperimentalCompilerApi::class)

import java.io.File
import org.jetbrains.kotlin.KtRealSourceElementKind
import org.jetbrains.kotlin.KtSourceElement
import org.jetbrains.kotlin.KtSourceFile
import org.jetbrains.kotlin.compiler.plugin.CompilerPluginRegistrar
import org.jetbrains.kotlin.config.CompilerConfiguration
import org.jetbrains.kotlin.diagnostics.DiagnosticReporter
import org.jetbrains.kotlin.fir.FirSession
import org.jetbrains.kotlin.fir.analysis.checkers.MppCheckerKind
import org.jetbrains.kotlin.fir.analysis.checkers.context.CheckerContext
import org.jetbrains.kotlin.fir.analysis.checkers.expression.ExpressionCheckers
import org.jetbrains.kotlin.fir.analysis.checkers.expression.FirFunctionCallChecker
import org.jetbrains.kotlin.fir.analysis.extensions.FirAdditionalCheckersExtension
import org.jetbrains.kotlin.fir.expressions.FirFunctionCall
import org.jetbrains.kotlin.fir.extensions.FirExtensionRegistrar
import org.jetbrains.kotlin.fir.extensions.FirExtensionRegistrarAdapter
import org.jetbrains.kotlin.fir.references.FirResolvedErrorReference
import org.jetbrains.kotlin.fir.references.FirResolvedNamedReference
import org.jetbrains.kotlin.fir.resolve.providers.firProvider
import org.jetbrains.kotlin.fir.symbols.impl.FirCallableSymbol
import org.jetbrains.kotlin.fir.symbols.impl.FirIntersectionOverrideFunctionSymbol
import org.jetbrains.kotlin.fir.symbols.impl.FirNamedFunctionSymbol
import org.jetbrains.kotlin.fir.types.hasError
import org.jetbrains.kotlin.fir.types.resolvedType
import org.jetbrains.kotlin.fir.unwrapFakeOverridesOrDelegated
import org.jetbrains.kotlin.fir.unwrapSubstitutionOverrides
import org.jetbrains.kotlin.text

class Plugin : CompilerPluginRegistrar() {
    override val pluginId = "calls"
    override val supportsK2 = true

    override fun ExtensionStorage.registerExtensions(configuration: CompilerConfiguration) {
        FirExtensionRegistrarAdapter.registerExtension(object : FirExtensionRegistrar() {
            override fun ExtensionRegistrarContext.configurePlugin() = +::Checkers
        })
    }
}

class Checkers(session: FirSession) : FirAdditionalCheckersExtension(session) {
    override val expressionCheckers = object : ExpressionCheckers() {
        override val functionCallCheckers = setOf(Printer)
    }
}

object Printer : FirFunctionCallChecker(MppCheckerKind.Common) {
    private val texts = HashMap<String, String>()

    context(context: CheckerContext, reporter: DiagnosticReporter)
    override fun check(expression: FirFunctionCall) {
        val name = expression.calleeReference.name.asString()
        val written = expression.calleeReference.source?.takeIf { it.text.toString() == name } ?: return
        val here = context.containingFileSymbol?.sourceFile ?: return
        println("[${place(here, written.startOffset, name)}, ${targets(expression, here)}]")
    }

    private fun targets(call: FirFunctionCall, here: KtSourceFile): String? {
        val callee = call.calleeReference
        if (callee !is FirResolvedNamedReference || callee is FirResolvedErrorReference) return null
        // An argument of unknown type suits every overload, so the compiler's choice is no longer the truth.
        if ((call.argumentList.arguments + listOfNotNull(call.extensionReceiver)).any { it.resolvedType.hasError() }) return null
        val symbol = (callee.resolvedSymbol as? FirNamedFunctionSymbol)?.unwrapSubstitutionOverrides() ?: return null
        // A class may inherit one method from several bases.
        val inherited = (symbol as? FirIntersectionOverrideFunctionSymbol)?.intersections.orEmpty()
        val functions = (listOf(symbol) + inherited).map { it.unwrapFakeOverridesOrDelegated() }.distinct()
        return functions.mapNotNull { definition(it, here) }.toString()
    }

    private fun definition(function: FirCallableSymbol<*>, here: KtSourceFile): String? {
        val source = function.source?.takeIf { it.kind is KtRealSourceElementKind } ?: return null
        val home = function.moduleData.session.firProvider.getFirCallableContainerFile(function)?.sourceFile ?: here
        val name = function.name.asString()
        return "[${place(home, nameIn(source, name), name)}]"
    }

    // A declaration starts at its comment or its annotations.
    private fun nameIn(declaration: KtSourceElement, name: String): Int {
        val head = Regex("""^[^*/\n]*\bfun\b[^{=]*?\b(${Regex.escape(name)})\(""", RegexOption.MULTILINE)
        return declaration.startOffset + (head.find(declaration.text ?: "")?.groups?.get(1)?.range?.first ?: 0)
    }

    private fun place(file: KtSourceFile, offset: Int, name: String): String {
        val path = File(file.path!!).absoluteFile.relativeTo(File("").absoluteFile)
        val text = texts.getOrPut(path.path) { path.readLines().joinToString("\n") }
        return "\"$path\", ${text.take(offset).count { it == '\n' } + 1}, \"$name\""
    }
}
