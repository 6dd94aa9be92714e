//! What remains only for programs that were written against release 0.1.0, where [`ServiceContext`] was `Node`.

use serde::Serialize;
use serde::de::DeserializeOwned;
use warren_bus::Queue;
use warren_events::Problem;

use crate::{Caller, ServiceContext};

impl ServiceContext {
    #[deprecated(note = "renamed to `readiness_error`")]
    pub fn trouble(&self) -> Option<String> {
        self.readiness_error()
    }

    #[deprecated(note = "renamed to `set_readiness_error`")]
    pub fn set_trouble(&self, trouble: Option<String>) -> bool {
        self.set_readiness_error(trouble)
    }

    #[deprecated(note = "renamed to `wait_to_retry`")]
    pub async fn pause(&self) -> bool {
        self.wait_to_retry().await
    }

    #[deprecated(note = "use `serve_requests`")]
    pub async fn answer_requests<Request, Reply, Answering>(
        &self,
        queue: &Queue,
        prefetch: u16,
        answer: impl Fn(Request, bool) -> Answering + Clone + Send + 'static,
    ) where
        Request: DeserializeOwned + Send,
        Reply: Serialize + Send,
        Answering: Future<Output = Result<Reply, Problem>> + Send,
    {
        let handle = move |request, caller: Caller| {
            let answering = answer(request, caller.is_redelivered());
            async move { caller.reply(answering.await).await }
        };
        self.serve_requests(queue, prefetch, handle).await;
    }
}
