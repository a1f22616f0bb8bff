//! Running a program on a page.
