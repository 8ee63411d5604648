# `cargo xtask test` runs this against the generated Ruby source.

require "kmanifest"

def same(actual, expected)
  raise "#{actual.inspect} should be #{expected.inspect}" unless actual == expected
end

shop = [Kmanifest::Input.new(path: "examples/shop")]
same Kmanifest.validate(shop).ok, true

schemas = Kmanifest::Schemas.new(nil, "1.32")
same schemas.about.kubernetes_version, "1.32"

same Kmanifest.apply_patch('{"a":1}', '{"b":"é"}', Kmanifest::PatchType::MERGE), '{"a":1,"b":"é"}'
same Kmanifest::Input.new(text: "password: pear").inspect, "Input { .. }"

failure = begin
  Kmanifest.load([Kmanifest::Input.new(name: "a.yaml", text: "a: b: c")])
rescue Kmanifest::KmanifestError::Input => e
  e
end
same [failure.error.file, failure.error.line], ["a.yaml", 1]

class Lines < Array
  def log(_level, message) = push(message)
end

lines = Lines.new
client = Kmanifest::Client.in_memory(nil, nil, lines)
web = Kmanifest::ObjectRef.new(kind: "cm", name: "web")
same client.get(web), nil
same client.apply([Kmanifest::Input.new(text: "{apiVersion: v1, kind: ConfigMap, metadata: {name: web}}")]).ok, true
same lines.grep(/web created/).size, 1

watch = client.watch(Kmanifest::Selection.new(kind: "cm"))
same watch.next.type, Kmanifest::WatchEventType::ADDED
blocked = Thread.new { watch.next }
sleep 0.1
watch.cancel
same blocked.value, nil

class Pieces < Array
  def read = shift
  def dispose = clear
end

class Canned
  def perform(request)
    raise ArgumentError, "token pear" unless request.path == "/version"

    Kmanifest::TransportResponse.new(status: 200, headers: [], stream: Pieces['{"gitVersion":', '"v1.34.3"}'])
  end
end

client = Kmanifest::Client.with_transport(Canned.new)
same client.version, "v1.34.3"
failure = begin
  client.raw("POST", "/other")
rescue Kmanifest::KmanifestError::Unreachable => e
  e.error.message
end
same [failure.include?("ArgumentError"), failure.include?("pear")], [true, false]

if (kubeconfig = ENV["KMANIFEST_TEST_KUBECONFIG"])
  client = Kmanifest::Client.new(Kmanifest::Credentials.new(kubeconfig: kubeconfig))
  same client.get(Kmanifest::ObjectRef.new(kind: "ns", name: "kube-system")).nil?, false
end

puts "Ruby: passed"
