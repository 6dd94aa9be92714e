//! Reads a request's body within its limits: its size, its rate and the memory budget. A gzipped body is
//! unpacked, and the size and the budget then apply to what comes out.

use std::future::ready;
use std::time::Duration;

use axum::body::{BodyDataStream, HttpBody};
use axum::extract::Request;
use axum::http::header;
use bytes::Bytes;
use futures::StreamExt;
use tokio::time::Instant;
use warren_events::Problem;
use warren_host::{Memory, Purpose};
use warren_messaging::with_reservation;

use crate::args::BodyLimit;
use crate::content_encoding::Gunzip;
use crate::failure::Failure;

/// A slower body is refused, since it holds memory or a slot that others could use.
const LEAST_BYTES_A_SECOND: u32 = 16 << 10;
/// How far a body may fall behind that rate. Being ahead of it earns no more than this.
const MOST_DELAY: Duration = Duration::from_secs(20);
/// A refused body is read and dropped for this long, or its sender would see a broken connection and not the refusal.
const DRAIN_TIME: Duration = Duration::from_secs(5);
/// This much of a body needs no reservation, so that a stop never waits for memory. The limit on connections bounds it.
const UNRESERVED_BYTES: usize = 1 << 10;

pub struct BodyReader {
    /// Absent once the body has ended.
    frames: Option<BodyDataStream>,
    limit: Option<BodyLimit>,
    /// The `Content-Length`, if there is one.
    announced_bytes: Option<u64>,
    received_bytes: u64,
    /// Present until a gzipped body has ended.
    gunzip: Option<Gunzip>,
    unpacked_bytes: u64,
    /// How much longer we will wait for the next frame.
    delay_left: Duration,
    /// The client sent `Expect: 100-continue`, and sends nothing until we start to read.
    awaits_invitation: bool,
}

impl BodyReader {
    pub fn new(request: Request, limit: Option<BodyLimit>) -> Result<Self, Failure> {
        let gunzip = Gunzip::for_headers(request.headers());
        // It is made before any refusal, since dropping it drains the body.
        let mut reader = Self {
            limit,
            announced_bytes: request.body().size_hint().exact(),
            received_bytes: 0,
            gunzip: None,
            unpacked_bytes: 0,
            delay_left: MOST_DELAY,
            awaits_invitation: request.headers().contains_key(header::EXPECT),
            frames: Some(request.into_body().into_data_stream()),
        };
        reader.check_size(reader.announced_bytes.unwrap_or(0))?;
        // Some clients send the header with every request, even one that has no body.
        if reader.announced_bytes != Some(0) {
            reader.gunzip = gunzip?;
        }
        Ok(reader)
    }

    /// `None` at the end of the body. A frame may be empty.
    pub async fn next_frame(&mut self) -> Result<Option<Bytes>, Problem> {
        let Some(gunzip) = self.gunzip.take() else { return self.receive_frame().await };
        let frame = self.unpack_frame(gunzip).await?;
        self.unpacked_bytes += frame.len() as u64;
        self.check_size(self.unpacked_bytes)
            .map_err(|refusal| Problem::past_limit(format!("unpacked, {}", refusal.detail)))?;
        Ok(Some(frame))
    }

    /// Puts `gunzip` back unless the body has ended.
    async fn unpack_frame(&mut self, mut gunzip: Gunzip) -> Result<Bytes, Problem> {
        if gunzip.needs_input() {
            let Some(packed) = self.receive_frame().await? else { return gunzip.finish() };
            gunzip.feed(packed);
        }
        // One frame can unpack to a hundred megabytes, and other requests share this thread.
        tokio::task::yield_now().await;
        let frame = gunzip.unpack_some()?;
        self.gunzip = Some(gunzip);
        Ok(frame)
    }

    async fn receive_frame(&mut self) -> Result<Option<Bytes>, Problem> {
        let Some(frames) = &mut self.frames else { return Ok(None) };
        self.awaits_invitation = false;
        let began = Instant::now();
        let frame = match tokio::time::timeout(self.delay_left, frames.next()).await {
            Ok(Some(Ok(frame))) => frame,
            Ok(Some(Err(error))) => return Err(Problem::bad_input(format!("the body did not arrive whole: {error}"))),
            Ok(None) => {
                self.frames = None;
                return Ok(None);
            }
            Err(_) => {
                let rate = LEAST_BYTES_A_SECOND >> 10;
                return Err(Problem::bad_input(format!(
                    "the body did not arrive whole: it was slower than {rate} KiB/s"
                )));
            }
        };
        let earned = Duration::from_secs(frame.len() as u64) / LEAST_BYTES_A_SECOND;
        self.delay_left = (self.delay_left.saturating_sub(began.elapsed()) + earned).min(MOST_DELAY);
        self.received_bytes += frame.len() as u64;
        self.check_size(self.received_bytes)?;
        Ok(Some(frame))
    }

    /// The whole body, which counts against the budget for as long as it is held.
    ///
    /// Memory is reserved as the bytes arrive, so merely announcing a large body takes none from anyone.
    pub async fn read_to_end(mut self, memory: &Memory) -> Result<Bytes, Problem> {
        if self.announced_bytes.is_some_and(|bytes| bytes > memory.largest_reservation()) {
            return Err(memory.past_limit());
        }
        let known_bytes = if self.gunzip.is_some() { None } else { self.announced_bytes };
        let most_bytes = known_bytes.unwrap_or(memory.largest_reservation()) as usize;
        let mut reservation = memory.empty_reservation(Purpose::Request);
        let mut body = Vec::new();
        while let Some(frame) = self.next_frame().await? {
            let needed = body.len() + frame.len();
            if needed > body.capacity() {
                let capacity = (body.capacity() / 2 * 3).min(most_bytes).max(needed);
                let to_reserve = capacity.saturating_sub(UNRESERVED_BYTES) as u64;
                reservation.grow(to_reserve.saturating_sub(reservation.bytes())).await?;
                body.reserve_exact(capacity - body.len());
            }
            body.extend_from_slice(&frame);
        }
        Ok(with_reservation(body.into(), reservation))
    }

    fn check_size(&self, bytes: u64) -> Result<(), Problem> {
        self.limit.map_or(Ok(()), |limit| limit.check(bytes))
    }
}

impl Drop for BodyReader {
    fn drop(&mut self) {
        if let Some(frames) = self.frames.take()
            && !self.awaits_invitation
        {
            let drain = frames.take_while(|frame| ready(frame.is_ok())).count();
            tokio::spawn(tokio::time::timeout(DRAIN_TIME, drain));
        }
    }
}

#[cfg(test)]
mod tests {
    use axum::body::Body;
    use futures::stream;
    use warren_events::ProblemKind;
    use warren_host::MIB;

    use super::*;

    /// A body whose frames have these sizes, and come a second apart.
    fn body_of(sizes: Vec<usize>) -> BodyReader {
        let frames = stream::iter(sizes).then(async |size| {
            tokio::time::sleep(Duration::from_secs(1)).await;
            std::io::Result::Ok(vec![b'x'; size])
        });
        BodyReader::new(Request::new(Body::from_stream(frames)), None).unwrap()
    }

    #[tokio::test(start_paused = true)]
    async fn a_slow_but_steady_body_may_take_as_long_as_it_needs() {
        let body = body_of(vec![LEAST_BYTES_A_SECOND as usize; 100]).read_to_end(&Memory::new(64 * MIB)).await;
        assert_eq!(body.unwrap().len(), 100 * LEAST_BYTES_A_SECOND as usize);
    }

    #[tokio::test(start_paused = true)]
    async fn a_trickle_is_refused_however_fast_it_began_and_gives_its_memory_back() {
        let memory = Memory::new(64 * MIB);
        let began = Instant::now();
        let sizes = [vec![8 << 20], vec![1; 1_000]].concat();
        let refusal = body_of(sizes).read_to_end(&memory).await.unwrap_err();
        assert!(refusal.detail.contains("slower than 16 KiB/s"), "{refusal}");
        assert!(began.elapsed() < MOST_DELAY + Duration::from_secs(2));
        assert_eq!(memory.free_bytes(), memory.largest_reservation());
    }

    #[tokio::test(start_paused = true)]
    async fn small_bodies_add_up_but_a_tiny_one_always_fits() {
        let memory = Memory::new(8 * MIB);
        let mut held = Vec::new();
        let refusal = loop {
            match body_of(vec![100 << 10]).read_to_end(&memory).await {
                Ok(body) => held.push(body),
                Err(refusal) => break refusal,
            }
            assert!(held.len() < 80, "more than the budget is held");
        };
        assert_eq!(refusal.kind, ProblemKind::Overloaded);
        assert!(body_of(vec![2]).read_to_end(&memory).await.is_ok());
    }
}
