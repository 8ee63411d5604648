# Makes the calls of run.py through the generated Ruby source.

require "json"
require "kmanifest"

K = Kmanifest

def make(call:, paths:, options:, url:, **)
  inputs = paths.map { |path| [K::Input.new(path: path)] }
  client = -> { K::Client.new(K::Credentials.new(server: url), K::ClientOptions.new(**options)) }
  pods, pod = K::Selection.new(kind: "pods"), K::ObjectRef.new(kind: "Pod", name: "a")
  case call
  when "validate" then K.validate(inputs[0], nil, nil, nil, K::Reading.new(limits: K::Limits.new(**options)))
  when "url" then K.validate([K::Input.new(url: url)], nil, nil, nil, K::Reading.new(**options))
  when "template" then K.template(inputs[0], nil, inputs[1])
  when "render" then K.render(*inputs)
  when "kubeconfig" then K::Client.new(K::Credentials.new(kubeconfig: paths[0])).version
  when "list" then client.call.list(pods)
  when "watch" then client.call.watch(pods).next
  when "logs" then client.call.logs(pod)
  when "follow_logs" then client.call.follow_logs(pod).next
  when "pull_schemas" then client.call.pull_schemas
  end
end

$stdout.sync = true
JSON.parse(File.read(ARGV[0]), symbolize_names: true).each do |call|
  start = Time.now
  findings = begin
    make(**call).diagnostics
  rescue K::KmanifestError::Limit => e
    [e.error]
  end
  puts findings.map { |found| "[#{found.code}] #{found.message}" }, "\n--- #{Time.now - start}"
end
