// A transport on the JDK's HTTP client. The manual offers it as a starting point.

import java.io.InputStream
import java.net.ConnectException
import java.net.URI
import java.net.http.HttpClient
import java.net.http.HttpRequest
import java.net.http.HttpResponse
import java.time.Duration
import javax.net.ssl.SSLHandshakeException
import kmanifest.*

class HttpTransport(private val http: HttpClient, private val server: String, private val token: String) : Transport {
    override fun perform(request: TransportRequest): TransportResponse {
        val sent = HttpRequest.newBuilder(URI(server + request.path))
            .method(request.method, HttpRequest.BodyPublishers.ofByteArray(request.body))
            .header("authorization", "Bearer $token")
            .timeout(Duration.ofMinutes(2))
        for (header in request.headers) sent.header(header.name, header.value)
        val response = try {
            http.send(sent.build(), HttpResponse.BodyHandlers.ofInputStream())
        } catch (_: ConnectException) {
            throw TransportException.NotSent("cannot connect to $server")
        } catch (_: SSLHandshakeException) {
            throw TransportException.Permanent("the TLS handshake with $server failed")
        }
        val headers = response.headers().map().flatMap { (name, values) -> values.map { Header(name, it) } }
        return TransportResponse(response.statusCode(), headers, stream = InputBody(response.body()))
    }
}

class InputBody(private val input: InputStream) : BodyStream {
    private val buffer = ByteArray(65_536)

    override fun read() = input.read(buffer).let { count -> if (count < 0) null else buffer.copyOf(count) }

    override fun dispose() = input.close()
}
