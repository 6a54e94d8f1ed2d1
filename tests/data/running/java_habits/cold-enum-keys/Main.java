import java.io.*;
import java.util.*;

public class Main {
    enum Day { MON, TUE, WED, THU, FRI, SAT, SUN }

    public static void main(String[] args) throws Exception {
        Map<Day, Integer> hours = new HashMap<>();
        for (Day day : Day.values()) hours.put(day, 8);
        System.out.println(hours.size());
    }
}
