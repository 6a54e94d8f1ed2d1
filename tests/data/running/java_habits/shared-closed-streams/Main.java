import java.io.*;
import java.util.*;

public class Main {
    public static void main(String[] args) throws Exception {
        Scanner first = new Scanner(System.in);
        System.out.println(first.nextLine() + " " + System.in.available());
        System.out.println(new Scanner(System.in).hasNext());
        first.close();
        try {
            System.in.read();
        } catch (IOException error) {
            System.out.println(error.getMessage());
        }
        new PrintWriter(System.out).println("never flushed");
        System.out.close();
        System.out.println("lost");
        System.err.println(System.out.checkError());
        System.exit(2);
    }
}
