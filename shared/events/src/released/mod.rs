//! What remains only for programs that were written against release 0.1.0.
#![allow(deprecated)]

#[deprecated(note = "use the crate `warren-protocol`")]
pub mod ledger;
#[deprecated(note = "use the crate `warren-protocol`")]
pub mod service;
pub mod summary;

impl crate::Problem {
    #[deprecated(note = "renamed to `is_retryable`")]
    pub fn is_passing(&self) -> bool {
        self.is_retryable()
    }
}
