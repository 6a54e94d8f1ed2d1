import java.io.*;
import java.util.*;

public class Main {
    public static void main(String[] args) throws Exception {
        if (System.in.read() == '2') while (true) continue;
    }
}
