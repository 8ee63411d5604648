// `cargo xtask test` compiles this with the bindings, and generates `cases` and `examples`.

import com.sun.net.httpserver.HttpServer
import java.net.InetAddress
import java.net.InetSocketAddress
import java.nio.charset.CharacterCodingException
import kmanifest.*
import kotlin.system.exitProcess

class Test(val name: String, val body: () -> Unit)

fun <T> same(actual: T, expected: T) = check(actual == expected) { "$actual\nshould be\n$expected" }

inline fun <reified E : Throwable> fails(call: () -> Unit): E {
    val thrown = runCatching(call).exceptionOrNull()
    return thrown as? E ?: error("expected ${E::class.java.name}, got $thrown")
}

const val SECRET = """{"apiVersion":"v1","kind":"Secret","metadata":{"name":"db"},"stringData":{"a":"pear"}}"""

fun text(content: String) = listOf(Input(name = "a.yaml", text = content))

fun nested(depth: Int) = "[".repeat(depth) + "]".repeat(depth)

val tests = listOf(
    Test("broken JSON is an argument error that shows no content") {
        val thrown = fails<KmanifestException.Argument> { redact(SECRET.dropLast(1)) }
        same(thrown.error.code, "invalid-argument")
        check("pear" !in "$thrown ${thrown.message}")
    },
    Test("very deep JSON and YAML reach a limit") {
        fails<KmanifestException.Limit> { flatten(nested(100_000)) }
        fails<KmanifestException.Limit> { readYaml(text(nested(100_000))) }
    },
    Test("a deep document needs no stack from the caller") {
        var documents = emptyList<Json>()
        val read = Runnable { documents = readYaml(text(nested(90))) }
        Thread(null, read, "small", 160_000).apply { start() }.join()
        same(documents, listOf(nested(90)))
    },
    Test("a lone surrogate is refused") {
        fails<KmanifestException.Argument> { flatten("\"\\ud800\"") }
        fails<CharacterCodingException> { load(text("\ud800")) }
    },
    Test("values of the wrong sort are refused") {
        fails<KmanifestException.Argument> { fingerprint("[]") }
        fails<KmanifestException.Argument> { load(text(SECRET), reading = Reading(urlTimeoutSeconds = Double.NaN)) }
        fails<KmanifestException.Argument> { load(text(SECRET), reading = Reading(Limits(maxDepth = -1))) }
    },
    Test("every error tells its cause and place") {
        val thrown = fails<KmanifestException> { load(text("a: b: c")) }
        val cause = thrown.diagnostic()
        same(thrown.findings(), listOf(cause))
        same("$thrown", "a.yaml:1:${cause.column}: ${cause.message} [${cause.code}]")
    },
    Test("the text of a record holds no secret") {
        val records = listOf(text(SECRET), load(text(SECRET)), select(SECRET, "stringData.a"), extractInstructions(SECRET))
        check("pear" !in "$records") { "$records" }
        same("${FingerprintOptions(key = byteArrayOf(7))}", "FingerprintOptions { .. }")
    },
    Test("labels are added in the same order every time") {
        val labels = ('a'..'h').associate { "$it" to "x" }
        val loaded = load(text(SECRET), LoadOptions(labels = labels)).objects.single()
        check(labels.keys.joinToString(",") { "\"$it\":\"x\"" } in loaded) { loaded }
    },
    Test("a missing file is an I/O error") {
        same(fails<KmanifestException.Io> { load(listOf(Input(path = "absent.yaml"))) }.error.code, "unreadable")
    },
    Test("a URL is fetched") {
        val server = HttpServer.create(InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), 0)
        server.createContext("/") { exchange ->
            exchange.sendResponseHeaders(200, SECRET.length.toLong())
            exchange.responseBody.use { it.write(SECRET.toByteArray()) }
        }
        server.start()
        try {
            same(readYaml(listOf(Input(url = "http://127.0.0.1:${server.address.port}/a.json"))), listOf(SECRET))
        } finally {
            server.stop(0)
        }
    },
    Test("threads share schemas, and closed ones are refused") {
        val schemas = Schemas(kubernetesVersion = "1.32")
        check((1..16).toList().parallelStream().allMatch { schemas.validate(text(SECRET)).ok })
        schemas.close()
        fails<IllegalStateException> { schemas.about() }
    },
)

fun main() {
    val written = tests + clusterTests + transportTests
    val failures = (cases + written + examples).count { test ->
        runCatching(test.body).onFailure { println("FAILED ${test.name}: $it") }.isFailure
    }
    println("Kotlin: ${cases.size} cases, ${written.size} tests, ${examples.size} examples; $failures failed")
    exitProcess(if (failures == 0) 0 else 1)
}
