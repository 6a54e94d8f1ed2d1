//! The Java virtual machine, which runs both Java and Jython.

/// One garbage collector thread, no shared statistics file, and the same text on every machine.
pub const FLAGS: [&str; 7] = [
    "-XX:+UseSerialGC",
    "-XX:-UsePerfData",
    "-XX:ActiveProcessorCount=2",
    "-Dfile.encoding=UTF-8",
    "-Dstdout.encoding=UTF-8",
    "-Duser.language=en",
    "-Djava.awt.headless=true",
];

pub const OPTIONS_VARIABLE: &str = "JAVA_TOOL_OPTIONS";
/// The start of the line that the JVM prints when that variable is set.
pub const STARTUP_NOTICE: &[u8] = b"Picked up JAVA_TOOL_OPTIONS";

/// Output with one of these shows that a refused socket was the program's, not the JVM's probe.
pub const NETWORK_ERROR_SIGNS: &[&str] = &["Socket", "java.net", "Permission denied"];
