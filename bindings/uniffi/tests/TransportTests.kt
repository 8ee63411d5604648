// Transports and loggers that block, stream or throw, and what a client makes of its arguments.

import java.util.concurrent.CountDownLatch
import java.util.concurrent.LinkedBlockingQueue
import java.util.concurrent.TimeUnit.SECONDS
import kmanifest.*

private val once = ClientOptions(retry = RetryOptions(count = 0))

private fun over(options: ClientOptions = once, logger: ClientLogger? = null, answer: (TransportRequest) -> TransportResponse) =
    Client.withTransport(object : Transport { override fun perform(request: TransportRequest) = answer(request) }, options, logger)

private fun ok(body: String) = TransportResponse(200, listOf(), body.toByteArray())

/** Passes a request on to a cluster in memory. */
private fun Client.answer(request: TransportRequest) = try {
    val response = raw(request.method, request.path, request.body.decodeToString().ifEmpty { null }, request.headers)
    TransportResponse(response.status.toInt(), response.headers, response.text.toByteArray())
} catch (_: KmanifestException.NotFound) {
    TransportResponse(404, listOf(), """{"kind":"Status","code":404,"reason":"NotFound"}""".toByteArray())
}

/** Gives its pieces, then blocks until it is disposed of. */
private class Pieces(vararg pieces: String) : BodyStream {
    private val queue = LinkedBlockingQueue(pieces.toList())
    val disposed = CountDownLatch(1)

    override fun read() = queue.take().ifEmpty { null }?.toByteArray()

    override fun dispose() {
        queue.put("")
        disposed.countDown()
    }
}

val transportTests = listOf(
    Test("an exception in a transport shows its type and not its text") {
        val lines = Lines()
        val retrying = ClientOptions(retry = RetryOptions(count = 1, firstDelay = 0.01))
        val thrown = fails<KmanifestException.Unreachable> { over(retrying, lines) { error("token pear") }.version() }
        check("IllegalStateException" in "$thrown") { "$thrown" }
        check(lines.all.isNotEmpty() && "pear" !in "$thrown ${thrown.message} ${lines.all}")
        val disguised = object : Error() { override fun toString() = "pear" }
        check("pear" !in "${fails<KmanifestException.Unreachable> { over { throw disguised }.version() }}")
    },
    Test("a transport's own error decides the type and the retries") {
        var calls = 0
        val client = over(ClientOptions()) { calls++; throw TransportException.Permanent("no trust") }
        check("no trust" in "${fails<KmanifestException.Unreachable> { client.raw("GET", "/version") }}")
        same(calls, 1)
        fails<KmanifestException.Credentials> { over { throw TransportException.NoCredentials("locked") }.version() }
        fails<KmanifestException.Unreachable> { over { TransportResponse(-1, listOf()) }.version() }
    },
    Test("a body that throws is disposed of") {
        val pieces = Pieces()
        val body = object : BodyStream by pieces { override fun read() = error("token pear") }
        val thrown = fails<KmanifestException.Unreachable> { over { TransportResponse(200, listOf(), stream = body) }.version() }
        check("pear" !in "$thrown" && pieces.disposed.await(10, SECONDS))
    },
    Test("a blocked transport times out, and its late body is disposed of") {
        val (release, body) = CountDownLatch(1) to Pieces()
        val client = over(once.copy(timeout = 0.1)) { release.await(); TransportResponse(200, listOf(), stream = body) }
        fails<KmanifestException.Timeout> { client.version() }
        release.countDown()
        check(body.disposed.await(10, SECONDS))
    },
    Test("the requests of an apply overlap") {
        val (memory, writes) = Client.inMemory() to CountDownLatch(3)
        val client = over { request ->
            if (request.method == "PATCH") check(writes.apply { countDown() }.await(10, SECONDS))
            memory.answer(request)
        }
        val report = client.apply(text(listOf("a", "b", "c").joinToString("\n---\n") { configMap(it) }))
        check(report.ok && writes.count == 0L) { "$report" }
    },
    Test("a log is followed by lines, and cancelling disposes of its body") {
        val (memory, body) = Client.inMemory() to Pieces("ne\ntw", "o\n")
        val client = over { if ("/log" in it.path) ok("o").copy(stream = body) else memory.answer(it) }
        val lines = client.followLogs(ObjectRef(kind = "pod", name = "web"))
        same(listOf(lines.next(), lines.next()), listOf("one", "two"))
        lines.cancel()
        check(body.disposed.await(10, SECONDS))
        same(lines.next(), null)
    },
    Test("a logger that throws fails no call") {
        val logger = object : ClientLogger { override fun log(level: LogLevel, message: String) = error("full") }
        check(Client.inMemory(logger = logger).apply(text(configMap("a"))).ok)
    },
    Test("options are checked at once, and add up") {
        fails<KmanifestException.Argument> { Client.inMemory(options = ClientOptions(timeout = -1.0)) }
        val client = Client.inMemory(options = ClientOptions(namespace = "shop")).withOptions(ClientOptions(timeout = 5.0))
        same(client.connect().namespace, "shop")
    },
    Test("a cluster in memory serves the schemas that made it") {
        check(Schemas(kubernetesVersion = "1.32").use { it.clientInMemory() }.version().startsWith("v1.32"))
    },
    Test("a missing kubeconfig has its type") {
        fails<KmanifestException.Credentials> { Client(Credentials("absent.yaml")).connect() }
    },
    Test("the text of a request holds no secret") {
        val headers = listOf(Header("authorization", "pear"))
        val request = TransportRequest("PUT", "/api?token=pear", headers, SECRET.toByteArray())
        val shown = "${listOf(Credentials(token = "pear", password = "pear"), headers, request, TransportResponse(200, headers))}"
        check("pear" !in shown && "PUT" in shown) { shown }
    },
)
