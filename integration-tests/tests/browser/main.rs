//! The web page, used as a person would use it. Every test waits for what it expects and never for a length of time,
//! and ends by checking the browser's console.

mod page;

mod in_chromium {
    mod aliens;
    mod life;
    mod system;
    mod three;
}
