import java.io.*;
import java.util.*;

public class Main {
    public static void main(String[] args) throws Exception {
        System.out.write('a');
        if (System.in.read() == '1') System.out.write('\n');
    }
}
