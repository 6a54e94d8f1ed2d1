import java.io.*;
import java.util.*;

public class Main {
    public static void main(String[] args) throws Exception {
        int é = "text";
        List raw = new ArrayList();
        raw.add(missing());
    }
}
