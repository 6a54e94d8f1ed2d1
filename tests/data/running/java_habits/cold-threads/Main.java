import java.io.*;
import java.util.*;

public class Main {
    public static void main(String[] args) throws Exception {
        new Thread(() -> {
            try {
                Thread.sleep(50);
            } catch (InterruptedException error) {
                return;
            }
            System.out.println("after main");
        }).start();
    }
}
