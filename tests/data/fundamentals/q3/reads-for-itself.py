# review: mymax-correct mysort-correct
def myMax():
    """Asks for numbers and shows the largest."""
    global nums
    nums = list(eval(input("Please enter a list of different numbers separated by ',': ")))
    i = top = 0
    while i < len(nums):
        if nums[i] > nums[top]:
            top = i
        i += 1
    print("The maximal number is", nums[top], "and its location is", top + 1)

def mySort():
    """Sorts them."""
    myMax()
    out = []
    while nums:
        out.append(nums.pop(nums.index(max(nums))))
    print(out)

print(myMax.__doc__)
myMax()
print(mySort.__doc__)
mySort()
