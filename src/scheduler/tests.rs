//! The core without Node: plain threads stand in for libuv's.

use std::sync::atomic::AtomicU64;
use std::sync::mpsc;
use std::time::Duration;

use super::*;
use crate::error::Kind;
use crate::limits::MIB;
use crate::run::{Data, Event, Payload, Request, Service, Settings};
use crate::slot::{Allowance, Slot, Stop};
use crate::text::Str;

pub fn request(code: &str, settings: &str) -> Request {
    Request {
        code: code.into(),
        data: Some(Data { inputs: Payload::Utf8(br#"{"n":2}"#.to_vec()), globals: None }).into(),
        settings: Settings { outputs_json: true, ..serde_json::from_str(settings).unwrap() }.into(),
        libraries: None,
    }
}

/// Gives the output as JSON, or the kind of the failure. A host call's result is the array of its arguments.
fn execute(code: &str, settings: &str) -> Result<String, Kind> {
    static IDS: AtomicU64 = AtomicU64::new(1);
    let scheduler = Scheduler::get(|| Ok(Box::new(|job| drop(std::thread::spawn(job))) as Spawn)).unwrap();
    let (host, (wake, woken)) = (Arc::new(Mailboxes::default()), mpsc::channel());
    host.own.set_listener(Some(Box::new(move || wake.send(()).unwrap_or_default())));
    let request = request(code, settings);
    scheduler.submit(Ticket::new(IDS.fetch_add(1, Ordering::Relaxed), 0, request, host.clone(), usize::MAX));
    for event in woken.iter().flat_map(|()| host.own.take(false)) {
        match event {
            Event::Settled { outcome, .. } => {
                let Payload::Text(json) = outcome.map_err(|failure| failure.kind)?.value else { unreachable!() };
                return Ok(json.as_str().to_string());
            }
            Event::Call { run, call, service, payload } => {
                assert_eq!(service, Service::HostFunction);
                let Payload::Packed(result) = payload else { unreachable!() };
                scheduler.reply(run, Reply { call, status: ReplyStatus::Done, text: Default::default(), result });
            }
            Event::Admitted { .. } | Event::Logged { .. } | Event::IntlWanted => {
                unreachable!("nothing here asks for these")
            }
        }
    }
    unreachable!("the listener outlives the loop")
}

#[test]
fn runs_typescript() {
    assert_eq!(execute("export default (i: { n: number }) => [i.n * 2]", "{}"), Ok("[4]".into()));
}

#[test]
fn serves_a_host_call() {
    // Long enough to cross packed, which is the form that a reply has too.
    let code = "async function run() { return (await host.echo('x'.repeat(1e5)))[0].length }";
    assert_eq!(execute(code, r#"{"hostFunctions":["echo"]}"#), Ok("100000".into()));
}

#[test]
fn ends_a_run_at_each_limit() {
    let kind_of = |body: &str, limits: &str| {
        execute(&format!("function run() {{ {body} }}"), &format!(r#"{{"limits":{{{limits}}}}}"#)).err()
    };
    assert_eq!(kind_of("for (;;);", r#""timeoutMs":20"#), Some(Kind::Timeout));
    assert_eq!(kind_of("new Uint8Array(3e6)", r#""memoryLimitMb":2"#), Some(Kind::Memory));
    assert_eq!(kind_of(&"(".repeat(900_000), ""), Some(Kind::Stack));
    assert_eq!(kind_of("return 'long'", r#""maxOutputBytes":5"#), Some(Kind::Output));
}

#[test]
fn a_run_keeps_its_thread_while_it_waits_for_quick_answers() {
    const QUESTIONS: u32 = 50;
    let mailboxes = Arc::new(Mailboxes::default());
    let ticket = Ticket::new(0, 0, request("", "{}"), mailboxes.clone(), usize::MAX);
    let mut slot = Slot::new(MIB).unwrap();
    slot.start(Allowance { limit: MIB, budget: usize::MAX }, ticket.run.clone(), |run| {
        for _ in 0..QUESTIONS {
            run.ask(Service::Intl, Str::Latin1(b""));
        }
    });
    let mut turns = 1;
    std::thread::scope(|scope| {
        scope.spawn(|| {
            for call in 1..=QUESTIONS {
                while !mailboxes.intl.wait_for_events(Duration::from_secs(1)) {}
                mailboxes.intl.take(false);
                // Longer than the run would spin.
                std::thread::sleep(Duration::from_micros(300));
                ticket.deliver(Reply::with_text(call, ReplyStatus::Done, "".into()), true);
            }
        });
        while slot.resume(&crate::slot::enter_thread(), Instant::now() + Duration::from_secs(60)) != Stop::Finished {
            turns += 1;
            while !ticket.has_news() {
                std::thread::sleep(Duration::from_micros(100));
            }
        }
    });
    // On a busy machine some answers are late. Giving the thread up for each would take one turn more than this.
    assert!(turns < QUESTIONS, "it took {turns} turns");
}
