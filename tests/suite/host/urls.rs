use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::time::Duration;

use kmanifest::Code;
use kmanifest_host::Source;

use super::load;
use crate::support::{config_map, names, only_diagnostic};

/// Answers one request, and then keeps the connection open until the client leaves.
fn serve(status: &'static str, length: usize, body: String) -> [Source; 1] {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://me:hunter2@{}/shop.yaml?token=hunter2", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        let (mut connection, _) = listener.accept().unwrap();
        BufReader::new(&connection).lines().map_while(Result::ok).find(String::is_empty);
        let _ = write!(connection, "HTTP/1.1 {status}\r\nContent-Length: {length}\r\n\r\n{body}");
        let _ = connection.read_to_end(&mut Vec::new());
    });
    [Source::parse(url)]
}

#[test]
fn a_url_loads_under_a_name_without_its_credentials() {
    let loaded = load(&serve("200 OK", config_map("a").len(), config_map("a")), |_| {});
    assert_eq!(names(&loaded), ["a"]);
    let file = loaded.manifests().next().unwrap().id().file.unwrap();
    assert!(file.starts_with("http://127.0.0.1:") && file.ends_with("/shop.yaml"), "{file}");
}

#[test]
fn a_failed_fetch_says_why_and_gives_no_half_document() {
    let body = config_map("a");
    for (loaded, cause) in [
        (load(&serve("404 Not Found", 0, String::new()), |_| {}), "status 404"),
        (load(&serve("200 OK", body.len(), body.clone()), |read| read.max_url_bytes = 20), "max_url_bytes"),
        (
            load(&serve("200 OK", 9999, body), |read| read.url_timeout = Duration::from_millis(200)),
            "url_timeout",
        ),
        (load(&[Source::parse("http://me:hunter2@127.0.0.1:1/a b")], |_| {}), "not a valid URL"),
    ] {
        let found = only_diagnostic(&loaded);
        let code = if cause == "max_url_bytes" { Code::LimitExceeded } else { Code::Unreadable };
        assert_eq!((found.code, loaded.manifests().count()), (code, 0));
        assert!(found.message.contains(cause) && !found.to_string().contains("hunter2"), "{found}");
    }
}
