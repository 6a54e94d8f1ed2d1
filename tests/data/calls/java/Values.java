package uni.lab;

import java.io.IOException;
import java.util.Scanner;
import java.util.Timer;

class Values {
    enum Colour {
        RED;

        @Override
        public String toString() { return "red"; }
    }

    record Point(int x, int y) {}

    static class Empty extends IOException {
        private static final long serialVersionUID = 1;
    }

    static <T> T same(T value) { return value; }
    static float tenth() { return 0.1f; }
    static void clear(int[] items, int index) { items[index] = 0; }
    static int readNumber() { return new Scanner(System.in).nextInt(); }
    static int fail() throws IOException { throw new Empty(); }

    static int startTimer() {
        new Timer();
        return 1;
    }

    static void greetAndClose() {
        System.out.println("Hello");
        System.out.close();
    }

    public static void main(String[] arguments) { System.exit(3); }
}

class Stack {
    boolean own() { return true; }
}

class MarkwellCalls extends Stack {}

class Object {}

class Throwable {}
