import winsound

count = int(input("How many? "))
values = [int(input(f"Número {i + 1}: ")) for i in range(count)]
print(f"Mean: {sum(values) / count:.2f}" if count else "None")
