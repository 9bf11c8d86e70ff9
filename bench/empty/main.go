// Command empty does nothing. It shows what starting a Go program costs.
package main

func main() {}
