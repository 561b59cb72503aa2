//! Globals that authors expect from elsewhere, and what to do without them.

pub struct Advice {
    pub code: &'static str,
    pub instead: &'static str,
}

pub fn for_global(name: &str) -> Option<Advice> {
    let absent = absent_global(name).map(|instead| Advice { code: "absent-global", instead });
    absent.or_else(|| n8n_global(name).map(|instead| Advice { code: "n8n-global", instead }))
}

fn absent_global(name: &str) -> Option<&'static str> {
    Some(match name {
        "fetch" | "XMLHttpRequest" => "Make the request in an earlier step, and map its response into inputs",
        "setTimeout" | "setInterval" | "setImmediate" | "clearTimeout" | "clearInterval" | "clearImmediate" => {
            "There are no timers: wait in a step of its own"
        }
        "process" => "Pass settings and secrets in through inputs",
        "require" => "Modules can't be loaded: use the helpers in utils",
        "module" | "exports" => "Declare function run(inputs, utils), or use export default",
        "Buffer" => "Use utils.base64Encode, utils.base64Decode, TextEncoder or TextDecoder",
        "crypto" => "Use utils.uuid, utils.hash or utils.hmac",
        "SharedArrayBuffer" | "Atomics" => "There is only one thread: use an ArrayBuffer and typed arrays",
        "WebAssembly" => "Write that part in JavaScript",
        "performance" => "Use Date.now()",
        _ => return None,
    })
}

fn n8n_global(name: &str) -> Option<&'static str> {
    Some(match name {
        "$input" | "$json" | "$binary" | "$item" | "$items" | "$itemIndex" => {
            "It belongs to n8n: read this step's data from inputs"
        }
        "$" | "$node" | "$prevNode" => "It belongs to n8n: map the other step's output into inputs",
        "$env" | "$vars" | "$secrets" | "$workflow" | "$execution" | "$parameter" | "$runIndex" => {
            "It belongs to n8n: pass the value in through inputs"
        }
        "$now" | "$today" => "It belongs to n8n: use utils.dayjs()",
        "$jmespath" => "It belongs to n8n: use array methods, utils.pick or utils.groupBy",
        "$getWorkflowStaticData" => "It belongs to n8n: nothing is kept between runs, so return what must be stored",
        _ => return None,
    })
}
