# Hashes, sorting, patterns and errors, without end.
for (;;) {
	my %words = map { sprintf("%x-%.3f", $_ * 7919, $_ / 7) => $_ } 1 .. 300;
	my $text = join ",", sort { $words{$b} <=> $words{$a} } keys %words;
	$text =~ s/(\d+)-/eval { die "$1\n" } || length $@/ge;
	eval "sub { $words{(keys %words)[0]} + 1 }->()";
}
