//! The loopback server under every fake: a log of calls, latency, and faults on demand.

use std::net::SocketAddr;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use axum::Router;
use axum::body::{Body, Bytes, to_bytes};
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::{HeaderMap, Method};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::Response;
use axum::serve::ListenerExt;
use tokio::net::TcpListener;
use tokio::sync::watch;
use tokio::task::JoinHandle;

/// One request that a fake received.
#[derive(Debug, Clone)]
pub struct Call {
    /// Its place in the network's log, from 0.
    pub index: usize,
    pub service: &'static str,
    pub method: Method,
    pub path: String,
    pub query: String,
    pub headers: HeaderMap,
    pub body: Bytes,
    pub started: Instant,
    /// When it was answered, and with what status. `None` while it hangs, or after a hang-up.
    pub answered: Option<(Instant, u16)>,
}

impl Call {
    pub fn is(&self, method: &str, path_end: &str) -> bool {
        self.method == method && self.path.ends_with(path_end)
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into_owned()
    }
}

/// What happens to a call instead of the usual. "Store" means that the fake handles the request.
#[derive(Debug, Clone)]
pub enum Fault {
    Answer(Answer),
    StoreThenAnswer(Answer),
    Hang,
    StoreThenHang,
    HangUp,
    StoreThenHangUp,
    /// Waits before the fake sees the request. If the caller dies meanwhile, nothing is stored.
    PauseBefore(Pause),
    /// Waits after the fake has handled the request, before the caller hears of it.
    PauseAfter(Pause),
}

impl Fault {
    pub fn status(status: u16) -> Self {
        Self::Answer(Answer::new(status))
    }

    pub fn throttled(retry_after_seconds: u64) -> Self {
        Self::Answer(Answer::new(429).header("retry-after", retry_after_seconds))
    }
}

#[derive(Debug, Clone)]
pub struct Answer {
    status: u16,
    headers: Vec<(&'static str, String)>,
    body: String,
}

impl Answer {
    pub fn new(status: u16) -> Self {
        Self { status, headers: Vec::new(), body: String::new() }
    }

    pub fn header(mut self, name: &'static str, value: impl ToString) -> Self {
        self.headers.push((name, value.to_string()));
        self
    }

    pub fn body(self, body: impl ToString) -> Self {
        Self { body: body.to_string(), ..self }
    }

    fn into_response(self) -> Response {
        let mut response = Response::builder().status(self.status);
        for (name, value) in self.headers {
            response = response.header(name, value);
        }
        response.body(self.body.into()).expect("a valid answer")
    }
}

/// Holds a call until the test releases it, so that the test can act at that very point.
#[derive(Debug, Clone, Default)]
pub struct Pause {
    reached: watch::Sender<bool>,
    released: watch::Sender<bool>,
}

impl Pause {
    pub async fn reached(&self) {
        wait_until_set(&self.reached).await;
    }

    pub fn release(&self) {
        self.released.send_replace(true);
    }

    async fn hold(&self) {
        self.reached.send_replace(true);
        wait_until_set(&self.released).await;
    }
}

async fn wait_until_set(flag: &watch::Sender<bool>) {
    flag.subscribe().wait_for(|&is_set| is_set).await.expect("we hold the sender");
}

type Hook = Box<dyn FnMut(&Call) -> Option<Fault> + Send>;

#[derive(Default)]
struct Traffic {
    calls: Vec<Call>,
    /// How many calls [`Network::take_calls`] has removed.
    taken: usize,
    hooks: Vec<Hook>,
    latency: Duration,
}

/// What lies between the product and the fakes. Servers that share one share its log and faults.
#[derive(Clone, Default)]
pub struct Network(Arc<Mutex<Traffic>>);

impl Network {
    /// Shows each later call to `hook`, one at a time. The first hook that names a fault wins.
    /// A hook must not call the network's own methods.
    pub fn on_call(&self, hook: impl FnMut(&Call) -> Option<Fault> + Send + 'static) {
        self.traffic().hooks.push(Box::new(hook));
    }

    /// Fails the next call with this method whose path ends so.
    pub fn fail_once(&self, method: &'static str, path_end: &str, fault: Fault) {
        let (path_end, mut fault) = (path_end.to_owned(), Some(fault));
        self.on_call(move |call| fault.take_if(|_| call.is(method, &path_end)));
    }

    pub fn fail_always(&self, method: &'static str, path_end: &str, fault: Fault) {
        let path_end = path_end.to_owned();
        self.on_call(move |call| call.is(method, &path_end).then(|| fault.clone()));
    }

    pub fn clear_faults(&self) {
        self.traffic().hooks.clear();
    }

    pub fn set_latency(&self, latency: Duration) {
        self.traffic().latency = latency;
    }

    pub fn calls(&self) -> Vec<Call> {
        self.traffic().calls.clone()
    }

    pub fn calls_to(&self, service: &str) -> Vec<Call> {
        self.traffic().calls.iter().filter(|call| call.service == service).cloned().collect()
    }

    /// Empties the log. Indexes count on.
    pub fn take_calls(&self) -> Vec<Call> {
        let mut traffic = self.traffic();
        traffic.taken += traffic.calls.len();
        std::mem::take(&mut traffic.calls)
    }

    fn traffic(&self) -> MutexGuard<'_, Traffic> {
        self.0.lock().expect("no hook panicked")
    }

    fn receive(&self, mut call: Call) -> (usize, Option<Fault>, Duration) {
        let mut traffic = self.traffic();
        let index = traffic.taken + traffic.calls.len();
        call.index = index;
        let fault = traffic.hooks.iter_mut().find_map(|hook| hook(&call));
        traffic.calls.push(call);
        (index, fault, traffic.latency)
    }

    fn note_answer(&self, index: usize, status: u16) {
        let mut traffic = self.traffic();
        if let Some(position) = index.checked_sub(traffic.taken) {
            traffic.calls[position].answered = Some((Instant::now(), status));
        }
    }
}

/// The longest chain of calls in which each began after the one before was answered.
/// Set a latency first: without one, calls made together seldom overlap.
pub fn round_trips(calls: &[Call]) -> usize {
    let mut spans: Vec<_> =
        calls.iter().filter_map(|call| Some((call.answered?.0, call.started))).collect();
    spans.sort();
    let mut chain = Vec::new();
    for (answered, started) in spans {
        if chain.last().is_none_or(|&previous| started >= previous) {
            chain.push(answered);
        }
    }
    chain.len()
}

/// Serves a router on a free loopback port until it is dropped.
pub struct Server {
    address: SocketAddr,
    task: JoinHandle<()>,
}

impl Server {
    pub async fn start(service: &'static str, router: Router, network: &Network) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.expect("a free loopback port");
        let address = listener.local_addr().expect("a bound address");
        let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
        let router = router
            .layer(DefaultBodyLimit::disable())
            .layer(from_fn_with_state((service, network.clone()), intercept));
        let task = tokio::spawn(async { axum::serve(listener, router).await.expect("serving") });
        Self { address, task }
    }

    /// Such as `http://127.0.0.1:4321`, with no slash at the end.
    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.task.abort();
    }
}

async fn intercept(
    State((service, network)): State<(&'static str, Network)>,
    request: Request,
    next: Next,
) -> Response {
    let (parts, body) = request.into_parts();
    let Ok(body) = to_bytes(body, usize::MAX).await else { hang_up() };
    let (index, fault, latency) = network.receive(Call {
        index: 0,
        service,
        method: parts.method.clone(),
        path: parts.uri.path().to_owned(),
        query: parts.uri.query().unwrap_or_default().to_owned(),
        headers: parts.headers.clone(),
        body: body.clone(),
        started: Instant::now(),
        answered: None,
    });
    if !latency.is_zero() {
        tokio::time::sleep(latency).await;
    }
    let handle = next.run(Request::from_parts(parts, Body::from(body)));
    let response = suffer(fault, handle).await;
    network.note_answer(index, response.status().as_u16());
    response
}

async fn suffer(fault: Option<Fault>, handle: impl Future<Output = Response>) -> Response {
    match fault {
        None => handle.await,
        Some(Fault::Answer(answer)) => answer.into_response(),
        Some(Fault::Hang) => std::future::pending().await,
        Some(Fault::HangUp) => hang_up(),
        Some(Fault::StoreThenAnswer(answer)) => {
            handle.await;
            answer.into_response()
        }
        Some(Fault::StoreThenHang) => {
            handle.await;
            std::future::pending().await
        }
        Some(Fault::StoreThenHangUp) => {
            handle.await;
            hang_up()
        }
        Some(Fault::PauseBefore(pause)) => {
            pause.hold().await;
            handle.await
        }
        Some(Fault::PauseAfter(pause)) => {
            let response = handle.await;
            pause.hold().await;
            response
        }
    }
}

/// Unwinding ends the connection's task, which closes the socket before a byte is sent.
fn hang_up() -> ! {
    std::panic::resume_unwind(Box::new("hang up"))
}
