// What a client does alike in memory, over a transport and from credentials.

import java.io.File
import java.net.http.HttpClient
import java.security.KeyStore
import java.security.cert.CertificateFactory
import java.util.concurrent.CompletableFuture
import java.util.concurrent.ConcurrentLinkedQueue
import java.util.concurrent.CountDownLatch
import java.util.concurrent.TimeUnit.SECONDS
import javax.net.ssl.SSLContext
import javax.net.ssl.TrustManagerFactory
import kmanifest.*

fun Json.at(path: String) = select(this, path).single().value.trim('"')

fun configMap(name: String, value: String = "1") =
    """{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"$name"},"data":{"a":"$value"}}"""

fun <T> inBackground(work: () -> T): CompletableFuture<T> = CompletableFuture.supplyAsync(work) { Thread(it).start() }

class Lines : ClientLogger {
    val all = ConcurrentLinkedQueue<String>()

    override fun log(level: LogLevel, message: String) {
        all += "$level $message"
    }
}

private val kubeconfig: String? = System.getenv("KMANIFEST_TEST_KUBECONFIG")

private fun trusting(authority: File): SSLContext {
    val store = KeyStore.getInstance("PKCS12").apply { load(null) }
    val certificates = authority.inputStream().use { CertificateFactory.getInstance("X.509").generateCertificates(it) }
    certificates.forEachIndexed { number, certificate -> store.setCertificateEntry("$number", certificate) }
    val trust = TrustManagerFactory.getInstance("PKIX").apply { init(store) }
    return SSLContext.getInstance("TLS").apply { init(null, trust.trustManagers, null) }
}

private fun realTransport(token: String? = null): Transport {
    val config = readYaml(listOf(Input(path = kubeconfig))).single()
    val context = trusting(File(config.at("clusters[0].cluster.certificate-authority")))
    val http = HttpClient.newBuilder().sslContext(context).build()
    return HttpTransport(http, config.at("clusters[0].cluster.server"), token ?: config.at("users[0].user.token"))
}

private fun suite(way: String, connect: (ClientLogger) -> Client): List<Test> {
    val lines = Lines()
    val client by lazy {
        val cluster = connect(lines)
        val made = cluster.create("""{"apiVersion":"v1","kind":"Namespace","metadata":{"generateName":"kotlin-"}}""")
        cluster.withOptions(ClientOptions(namespace = made.`object`.at("metadata.name")))
    }
    fun named(name: String) = ObjectRef(kind = "cm", name = name)
    fun test(name: String, body: () -> Unit) = Test("$way: $name", body)
    return listOf(
        test("apply, get, diff, list and delete") {
            val inputs = text(configMap("web", "é"))
            same(client.apply(inputs).resources.single().status, RowStatus.CREATED)
            same(client.apply(inputs).resources.single().status, RowStatus.UNCHANGED)
            same(client.get(named("web"))?.at("data.a"), "é")
            same(client.diff(text(configMap("web", "2"))).summary.changed, 1L)
            same(client.list(Selection(kind = "configmaps", name = "web")).items.size, 1)
            check(client.delete(named("web")))
            same(client.get(named("web")), null)
        },
        test("a watch gives changes, and another thread cancels it") {
            client.create(configMap("seen"))
            client.watch(Selection(kind = "cm", name = "seen")).use { watch ->
                same(watch.next()?.type, WatchEventType.ADDED)
                client.patch(named("seen"), """{"data":{"a":"2"}}""")
                same(watch.next()?.`object`?.at("data.a"), "2")
                val blocked = inBackground { watch.next() }
                Thread.sleep(100)
                check(!blocked.isDone)
                watch.cancel()
                same(blocked.get(10, SECONDS), null)
                same(watch.next(), null)
            }
        },
        test("a watch ends at its timeout") {
            same(client.watch(Selection(kind = "cm", name = "absent"), timeout = 0.1).next(), null)
        },
        test("a wait times out, or sees what another thread does") {
            fails<KmanifestException.Timeout> { client.wait(named("late"), WaitFor(WaitState.EXISTS, timeout = 0.2)) }
            val waiting = inBackground { client.wait(named("late"), WaitFor(WaitState.EXISTS, timeout = 30.0)) }
            Thread.sleep(100)
            client.create(configMap("late"))
            same(waiting.get(30, SECONDS)?.at("metadata.name"), "late")
        },
        test("an object is imported and planned for") {
            val namespace = client.create(configMap("kept")).`object`.at("metadata.namespace")
            val imported = client.importObject("v1//ConfigMap//kept//$namespace")
            same(client.plan(imported.record, text(configMap("kept", "2"))).action, PlanAction.UPDATE)
        },
        test("errors have their types") {
            client.create(configMap("twice"))
            fails<KmanifestException.AlreadyExists> { client.create(configMap("twice")) }
            fails<KmanifestException.NotFound> { client.get(named("absent"), required = true) }
            fails<KmanifestException.UnknownKind> { client.get(ObjectRef(kind = "Gadget", name = "a")) }
            fails<KmanifestException.MissingName> { client.get(ObjectRef(kind = "cm")) }
            fails<KmanifestException.Invalid> { client.create(configMap("Not_A_Name")) }
            fails<KmanifestException.MissingNamespace> {
                client.withOptions(ClientOptions(namespace = "absent")).create(configMap("a"))
            }
        },
        test("neither the log nor an answer's text holds a secret") {
            val path = "/api/v1/namespaces/${client.connect().namespace}/secrets/db"
            val shown = "${listOf(client.create(SECRET), client.raw("GET", path), lines.all)}"
            check(lines.all.any { it.startsWith("DEBUG sending") && "Secret" in it }) { shown }
            check("pear" !in shown && "cGVhcg" !in shown) { shown }
        },
    )
}

private fun onRealServer() =
    suite("over a transport") { Client.withTransport(realTransport(), logger = it) } +
        suite("from credentials") { Client(Credentials(kubeconfig), logger = it) } +
        Test("a wrong token is a refused login") {
            fails<KmanifestException.Login> { Client.withTransport(realTransport("wrong")).list(Selection(kind = "cm")) }
        } +
        Test("cancelling a watch ends the read that blocks") {
            val (http, ended) = realTransport() to CountDownLatch(1)
            val observed = object : Transport {
                override fun perform(request: TransportRequest) = http.perform(request).let { response ->
                    val stream = response.stream!!
                    val body = object : BodyStream by stream {
                        override fun read() = runCatching(stream::read).getOrNull().also { if (it == null) ended.countDown() }
                    }
                    if ("watch=" in request.path) response.copy(stream = body) else response
                }
            }
            val watch = Client.withTransport(observed).watch(Selection(kind = "ns", name = "absent"))
            val blocked = inBackground { watch.next() }
            check(!ended.await(1, SECONDS))
            watch.cancel()
            check(blocked.get(10, SECONDS) == null && ended.await(10, SECONDS))
        }

val clusterTests = suite("in memory") { Client.inMemory(logger = it) } + kubeconfig?.let { onRealServer() }.orEmpty()
