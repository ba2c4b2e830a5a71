//! The packer keeps the meaning of what it reads, or refuses it by file and line.

#[path = "../build/module.rs"]
mod module;
#[path = "../build/names.rs"]
mod names;
#[path = "../build/packs.rs"]
mod packs;
#[path = "../build/syntax.rs"]
mod syntax;

use module::Module;
use packs::{Files, Packer};
use syntax::minify;

fn sources(entry: &str) -> Files {
    let files = [
        ("app/entry.js", entry),
        ("app/back.js", "import './entry.js';"),
        ("app/book.bin", ""),
        ("app/lazy.js", "import { one } from '../lib.js'; export const lazy = one;"),
        ("app/worker.js", "import { one } from '../lib.js'; new URL('book.bin', import.meta.url);"),
        ("lib.js", "export const one = 'the one'; function two() {} export { two as default };"),
    ];
    files.map(|(path, source)| (path.into(), source.into())).into()
}

#[test]
fn what_a_pack_cannot_hold_fails_with_its_file_and_line() {
    let unpackable = [
        "export const { a, b } = c;",
        "export const a = 1, [b] = c;",
        "export let a = 1;",
        "export var a = 1;",
        "let a = 1; export { a };",
        "export { missing };",
        "export default function a() {}",
        "export default 1;",
        "const one = 1; export { one } from '../lib.js';",
        "export * from '../lib.js';",
        "{ export const a = 1; }",
        "import * as lib from '../lib.js';",
        "import a from './a.json' with { type: 'json' };",
        "import '/lib.js';",
        "import '../../lib.js';",
        "import('./' + name);",
        "import(`./lazy.js`);",
        "import('./book.bin');",
        "f(import.meta.url);",
        "new URL(name, import.meta.url);",
        "await a;",
        "async function a() {} if (b) { await a(); }",
        "f(async () => 1, await a);",
        "for await (const a of b) {}",
        "const $load = 1;",
    ];
    let others = [
        ("import './none.js';", "app/none.js is no module"),
        ("import './book.bin';", "is no module"),
        ("import('./none.js');", "does not exist"),
        ("new URL('none.bin', import.meta.url);", "does not exist"),
        ("import { two } from '../lib.js';", "does not export `two`"),
        ("import './entry.js';", "cycle"),
        ("a = 'b;", "cannot read"),
        ("a = (b;", "cannot read"),
        ("f(a];", "cannot read"),
        ("a b;", "cannot read"),
    ];
    for (source, problem) in unpackable.map(|it| (it, "cannot be packed")).into_iter().chain(others)
    {
        let sources = sources(&format!("/* Two\n   lines. */ `and\na third`;\n{source}"));
        let packed =
            Packer::new(&sources, "lib.js").and_then(|mut it| it.pack("app/entry.js", true));
        let fault = packed.expect_err(source);
        let is_right = fault.starts_with("client/web/app/entry.js:4: ") && fault.contains(problem);
        assert!(is_right, "{source}: {fault}");
    }
    let fault = Packer::new(&sources("import './back.js';"), "app/entry.js").err().unwrap();
    assert!(minify("root/a.js", "import './b.js';").unwrap_err().contains("a.js:1: "));
    assert!(fault.starts_with("client/web/app/back.js:1: imports form a cycle"), "{fault}");
}

#[test]
fn only_comments_and_spare_spaces_go() {
    for (source, tight) in [
        ("a = 1; // b\n/* c */ d ( e , f );", "a=1;d(e,f);"),
        (r#"f('a // b', "c \" /* d */");"#, r#"f('a // b',"c \" /* d */");"#),
        ("`a\n  // b ${ { c : `d ${ e } ` } } \\${ f`", "`a\n  // b ${{c:`d ${e} `}} \\${ f`"),
        ("a = / [/'] \\/ /g ; return / b /;", "a=/ [/'] \\/ /g;return/ b /;"),
        ("if (a) / b /.test(c); (a) / b / c;", "if(a)/ b /.test(c);(a)/ b/ c;"),
        ("a.return / 2; b[0] / 2; '' / 2; 1. / 2", "a.return/ 2;b[0]/ 2;''/ 2;1./ 2"),
        ("a + +b - -c + ++d; a / /b/; /c/ in d; 1 .e", "a+ +b- -c+ ++d;a/ /b/;/c/ in d;1 .e"),
        ("return\na\n++b\nc // z\n d = [\n e\n]", "return\na\n++b\nc\nd=[e]"),
        (
            "'export const a'; b.import(c); d = { export: 1 }",
            "'export const a';b.import(c);d={export:1}",
        ),
        (
            "f(`${a} ${b}\n\n`, ` `); if (a) {} /b/.test(c); a++ / 2",
            "f(`${a} ${b}\n\n`,` `);if(a){}/b/.test(c);a++/ 2",
        ),
        ("async (a = {}) => { if (a) { await a; } }", "async(a={})=>{if(a){await a}}"),
        ("{ a = { b: [c,,], }; while (d); }", "{a={b:[c,,]};while(d);}"),
    ] {
        assert_eq!(Module::parse("a.js", source).unwrap().body, tight);
        assert_eq!(minify("a.js", source).unwrap(), tight);
    }
}

#[test]
fn only_names_that_a_script_declares_are_shortened() {
    for (source, short) in [
        (
            "{const one=1,two={one,k:one.one};f(`one${one}`)}",
            "{const E=1,T={one:E,k:E.one};f(`one${E}`)}",
        ),
        ("({one=E,k:[two],...all},...rest)=>two", "({one:T=E,k:[N],...R},...I)=>N"),
        ("{f(name=>name,other=>other);name}", "{f(name=>name,E=>E);name}"),
        ("(one=top)=>{const top=one}", "(E=top)=>{const top=E}"),
        ("for(const one of all)one;for(two of all)two", "for(const E of all)E;for(two of all)two"),
        ("{one();function one(){}try{}catch(two){two}}", "{E();function E(){}try{}catch(e){e}}"),
        ("{class One{#own=1;get(two){this.#own}}}", "{class E{#e=1;get(e){this.#e}}}"),
        ("({[key](key){}})", "({[key](key){}})"),
        ("{{let one}one}", "{{let one}one}"),
        ("{let top=one=>f(two=>two,two=>one+two)}", "{let E=e=>f(e=>e,t=>e+t)}"),
        ("{function one(one,unused){let two;two}one}", "{function E(e,t){let n;n}E}"),
        ("{let one;()=>{{var one}one}}", "{let one;()=>{{var one}one}}"),
    ] {
        assert_eq!(names::shorten("a.js", source).unwrap(), short);
    }
    let many = Vec::from_iter((0..2000).map(|number| format!("name{number}"))).join(",");
    let short = names::shorten("a.js", &format!("({many})=>1")).unwrap();
    assert!(!short.contains("name") && !short.contains(",in,") && !short.contains(",do,"));
}

#[test]
fn every_name_is_imported_and_exported() {
    let source = "import a, { b, c as d, } from './x.js'; export const e = [1, 2], e2 = 3; f(); import g from '../y.js';
        export async function h() {} export class I {} const j = 1; export { j, j as k };";
    let module = Module::parse("app/a.js", source).unwrap();
    let imports =
        Vec::from_iter(module.imports.iter().map(|(from, names)| (&*from.path, &**names)));
    let from_x = [("default", "a"), ("b", "b"), ("c", "d")];
    assert_eq!(imports, [("app/x.js", &from_x[..]), ("y.js", &[("default", "g")])]);
    assert_eq!(
        module.exports,
        [("e", "e"), ("e2", "e2"), ("h", "h"), ("I", "I"), ("j", "j"), ("j", "k")]
    );
}

#[test]
fn an_entry_needs_its_workers_files_but_not_what_it_loads_on_demand() {
    let sources =
        sources("import '../lib.js'; import('./lazy.js'); new URL('worker.js', import.meta.url);");
    let mut packer = Packer::new(&sources, "lib.js").unwrap();
    let needs = Vec::from_iter(packer.pack("app/entry.js", true).unwrap());
    assert_eq!(needs, ["app/book.bin", "packs/app-entry.js", "packs/app-worker.js", packs::SHARED]);
    let holds_lib = |pack: &str| str::from_utf8(&packer.packs[pack]).unwrap().contains("the one");
    assert!(holds_lib(packs::SHARED) && holds_lib("packs/app-worker.js"));
    assert!(!holds_lib("packs/app-entry.js") && !holds_lib("packs/app-lazy.js"));
}

#[test]
fn a_stylesheet_keeps_the_spaces_that_count_and_cannot_spoil_the_next() {
    let source = "/* a */\n.b :is(c, d) > e/* */.g { f: calc(1px + 2%) / 3; content: ' /* ; */ ' }";
    let tight = ".b :is(c,d) > e/**/.g{f:calc(1px + 2%) / 3;content:' /* ; */ '}";
    assert_eq!(minify("a.css", source).unwrap(), tight);
    assert_eq!(minify("a.css", r".a\:b { c: #fff -1.5em }").unwrap(), r".a\:b{c:#fff -1.5em}");
    for source in ["a { b: c", "a { } }", "@import 'b';", "a { b: URL(c) }", "// a", "/* a"] {
        let fault = minify("a.css", &format!("z {{}}\n{source}")).expect_err(source);
        assert!(fault.starts_with("client/web/a.css:2: "), "{fault}");
    }
}
