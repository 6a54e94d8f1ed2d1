import java.io.*;
import java.util.*;

public class Main {
    public static void main(String[] args) throws Exception {
        new FileOutputStream(FileDescriptor.out).write(new FileInputStream(FileDescriptor.in).read());
    }
}
