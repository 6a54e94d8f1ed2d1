//! Turns records and people's marks into grades. It reads no clock and no file.
