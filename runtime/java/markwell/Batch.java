package markwell;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/**
 * Runs the jobs of one program, one after another. src/exec/batch.rs describes the messages.
 *
 * <p>The argument is the main class. These classes use no lambdas and do not join strings with
 * `+`, since the first use of either takes longer than a job.
 */
public final class Batch {
    private Batch() {}

    public static void main(String[] arguments) {
        try (OutputStream signal = new FileOutputStream(System.getenv("MARKWELL_REPLY"), true)) {
            // The flags that end this process after a stack overflow are HotSpot's.
            if (!System.getProperty("java.vm.name").endsWith("Server VM")) {
                giveUp();
            }
            DataInputStream requests = new DataInputStream(
                    new BufferedInputStream(new FileInputStream(FileDescriptor.in)));
            DataOutputStream results = new DataOutputStream(
                    new BufferedOutputStream(new FileOutputStream(FileDescriptor.out)));
            while (true) {
                for (Job job : read(requests, arguments[0])) {
                    job.runAndReport(results);
                }
                signal.write(0);
            }
        } catch (Throwable error) {
            giveUp();
        }
    }

    /** Ends the process. The jobs that have no result yet are then run cold. */
    static void giveUp() {
        Runtime.getRuntime().halt(1);
    }

    private static Job[] read(DataInputStream requests, String mainClass) throws IOException {
        Job[] jobs = new Job[requests.readInt()];
        for (int at = 0; at < jobs.length; at++) {
            jobs[at] = new Job(requests, mainClass);
        }
        return jobs;
    }
}
