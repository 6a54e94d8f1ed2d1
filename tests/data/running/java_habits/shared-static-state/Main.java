import java.io.*;
import java.util.*;

public class Main {
    static int runs;
    static List<String> seen = new ArrayList<>();
    static { System.out.println("initialised"); }
    static class Holder {
        static final java.util.concurrent.atomic.AtomicLong NEXT = new java.util.concurrent.atomic.AtomicLong(1L << 40);
    }

    public static void main(String[] args) throws Exception {
        Scanner in = new Scanner(System.in);
        while (in.hasNext()) seen.add(in.next());
        System.out.println(++runs + " " + seen + " " + Holder.NEXT.incrementAndGet() + Arrays.toString(args));
        System.out.printf("%.2f %,d é%n", 1.005, 1234567);
        System.err.println("é" + System.getProperty("line.separator").length());
    }
}
