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

puts "Ruby: passed"
