//! Prints how many of the marks on one line are passes.

fn main() {
    let line = std::io::read_to_string(std::io::stdin()).unwrap();
    let marks = line.split_whitespace().map(|word| word.parse::<u32>().unwrap());
    println!("{}", marks.filter(|mark| *mark >= 50).count());
}
