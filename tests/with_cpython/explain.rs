//! `study explain` with the standard library, and its page in headless Chromium.

use crate::*;

/// Presses keys, and leaves in the title what the page then showed.
const DRIVER: &str = r##"<script>
const press = (key) => dispatchEvent(new KeyboardEvent("keydown", { key }));
const text = (selector) => document.querySelector(selector).textContent;
const seen = [];
press("ArrowDown");
seen.push(text("#bytecode .current .opcode"), text("#frame .slot"));
for (let i = 0; i < 99 && !text("#now").startsWith("enter PyMethod_New"); i++) press("ArrowRight");
seen.push(text("#calls .current .name"), text("#python .current"), document.querySelector("#rust a").href.split("/").pop().split("#")[0]);
seen.push(text("#rust").includes("fn PyMethod_New"), text("#objects").includes("PyFunctionObject"));
press("ArrowLeft");
seen.push(text("#calls .current .name"));
press("End");
seen.push(text("#now"), document.querySelectorAll("b").length, document.documentElement.scrollWidth <= innerWidth);
document.title = seen.join("|").replace(/[<>]/g, "");
</script>"##;

#[test]
fn the_page_steps_by_keyboard_at_laptop_and_phone_widths() {
    let sandbox = Sandbox::new();
    let setup = "class A:\n    def fun(self): pass\na = A()";
    let page = sandbox.run(&["study", "explain", "--format", "html", "-s", setup, "a.fun, '</script><b>'"]).stdout;
    sandbox.write("page.html", page + DRIVER);
    let expected = "<title>LOAD_ATTR|A object|PyMethod_New|1a.fun, '/scriptb'|classobject.c|true|true|func_descr_get|\
        run RETURN_VALUE|0|true</title>";
    for size in ["1366,768", "390,844"] {
        let mut browser = Command::new(std::env::var_os("CHROMIUM").unwrap_or("chromium".into()));
        browser.args([
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-sync",
            "--dump-dom",
        ]);
        browser.args([
            "--disable-background-networking",
            "--disable-component-update",
            &format!("--window-size={size}"),
        ]);
        // Chromium refuses to start as root with its sandbox on.
        browser.args((unsafe { libc::geteuid() } == 0).then_some("--no-sandbox"));
        browser.arg(format!("--user-data-dir={}/profile", sandbox.0.display()));
        let output = browser.arg(format!("file://{}/page.html", sandbox.0.display())).output();
        let dom = output.expect("this test needs `chromium` on PATH, or its path in CHROMIUM").stdout;
        let dom = String::from_utf8_lossy(&dom);
        assert_eq!(dom.lines().find(|line| line.starts_with("<title>")), Some(expected), "at {size}");
    }
}

#[test]
fn library_frames_are_followed_only_on_request() {
    let sandbox = Sandbox::new();
    let explain = |options: &[&str]| {
        let arguments =
            [&["study", "explain", "-s", "import posixpath"], options, &["posixpath.basename('a/b')"]].concat();
        sandbox.ferropy(&arguments).env("PYTHONHOME", cpython_prefix()).outcome()
    };
    let plain = explain(&[]);
    plain.mentions(0, "basename is library code");
    assert!(!plain.stdout.contains("posixpath.py"), "{}", plain.stdout);
    explain(&["--library"]).mentions(0, "posixpath.py");
}
