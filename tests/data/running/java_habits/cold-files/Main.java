import java.io.*;
import java.util.*;

public class Main {
    public static void main(String[] args) throws Exception {
        System.out.println(new File("log.txt").exists());
        new PrintWriter("log.txt").close();
    }
}
