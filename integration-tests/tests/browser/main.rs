//! The web page, used as a person would use it. Every test waits for what it expects and never for a length of time,
//! and ends by checking the browser's console.

mod board;
mod page;

mod in_chromium {
    mod activity;
    mod aliens;
    mod building;
    mod games;
    mod life;
    mod messages;
    mod proxy;
    mod rules;
    mod sequence;
    mod sharing;
    mod studies;
    mod system;
    mod three;
    mod watching;
}
