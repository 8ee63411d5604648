use std::sync::{Arc, Mutex};
use std::time::Duration;

use kmanifest::render::protocol::{FunctionRequest, FunctionResponse};
use kmanifest_cli::{Extensions, run_with};

use crate::folder::Folder;

#[test]
fn the_plain_command_says_how_to_run_python() {
    let folder = Folder::new();
    for flags in ["", "--allow-python"] {
        let run = folder.run(&format!("xr.yaml shop.compositions.App {flags}"));
        run.ends(1, "`kmanifest[pythonic]`").ends(1, "`--function function-pythonic=HOST:PORT`");
    }
    folder.run("xr.yaml absent.py").ends(2, "no such file");
}

#[test]
fn an_extension_runs_python_only_if_allowed_and_within_the_time() {
    let seen = Arc::new(Mutex::new(Vec::new()));
    let calls = Arc::clone(&seen);
    let extensions = Extensions::default().with_pythonic(move |options| {
        let (calls, options) = (Arc::clone(&calls), options.clone());
        Ok(Arc::new(move |request: &FunctionRequest| {
            let class = request.input.as_ref().unwrap()["composite"].clone();
            if class == "shop.Slow" {
                std::thread::sleep(Duration::from_secs(30));
            }
            calls.lock().unwrap().push((class, options.clone()));
            FunctionResponse::to(request)
        }))
    });
    let xr = Folder::new();
    let run = |words: &str| {
        let start = ["kmanifest".into(), "render".into(), xr.path("xr.yaml")];
        run_with(start.into_iter().chain(words.split(' ').map(Into::into)), extensions.clone())
    };
    assert_eq!((run("shop.App"), seen.lock().unwrap().len()), (1, 0));
    assert_eq!(run("shop.App --allow-python --python-path lib -u"), 0);
    let (class, options) = seen.lock().unwrap().remove(0);
    assert_eq!((class, options.python_path), ("shop.App".into(), vec!["lib".into()]));
    assert!(options.render_unknowns && !options.crossplane_v1);
    assert_eq!(run("shop.Slow --allow-python --timeout 50ms"), 2);
}
