package main

import (
	"fmt"
	"slices"
)

// A corpus is a made-up repository that knows what became of each reference.
type corpus struct {
	author     *author
	log        importLog
	sources    []*sourceFile
	documents  []*document
	references []*reference
	written    map[citation]bool
}

func newCorpus(a *author) *corpus {
	p := &corpus{author: a, written: map[citation]bool{}}
	p.log.commit("Start")
	for range 300 {
		s := newSourceFile(a)
		p.sources = append(p.sources, s)
		p.log.write(s.path, s.text())
	}
	for range citingDocuments {
		p.addDocument()
	}

	var commits []func()
	for _, kind := range []struct {
		count  int
		commit func()
	}{
		{425, p.addDocuments}, // which brings them to 2,000
		{1000, p.addReference},
		{900, p.editDocument},
		{600, p.addFunction},
		{1000, p.editFunctions},
		{75, p.deleteFunction},
		{50, p.renameSource},
	} {
		commits = append(commits, slices.Repeat([]func(){kind.commit}, kind.count)...)
	}
	a.Shuffle(len(commits), func(i, j int) { commits[i], commits[j] = commits[j], commits[i] })
	for _, commit := range commits {
		p.log.commit(a.sentence())
		commit()
	}
	return p
}

// citingDocuments is how many documents, the oldest, may be given references.
const citingDocuments = 300

func (p *corpus) addDocument() {
	path := fmt.Sprintf("docs/part%02d/%s-%d.md", p.author.IntN(40), p.author.coin(), len(p.documents))
	d := newDocument(p.author, path, p.documents)
	p.documents = append(p.documents, d)
	p.log.write(d.path, d.text())
}

func (p *corpus) addDocuments() {
	for range 4 {
		p.addDocument()
	}
}

func (p *corpus) addReference() {
	d := pick(p.author, p.documents[:citingDocuments])
	r := newReference(p.author, d.path, pick(p.author, p.sources))
	// A second citation with the same text would date from the first.
	for p.written[r.citation] {
		r = newReference(p.author, d.path, pick(p.author, p.sources))
	}
	p.written[r.citation] = true
	p.references = append(p.references, r)
	d.cite(p.author, r.cited)
	p.log.write(d.path, d.text())
}

// editDocument favours citing documents, whose history is the one to be searched.
func (p *corpus) editDocument() {
	among := p.documents
	if p.author.IntN(3) > 0 {
		among = among[:citingDocuments]
	}
	d := pick(p.author, among)
	d.edit(p.author)
	p.log.write(d.path, d.text())
}

func (p *corpus) addFunction() {
	s := pick(p.author, p.sources)
	s.functions = slices.Insert(s.functions, p.author.IntN(len(s.functions)+1), newFunction(p.author))
	p.log.write(s.path, s.text())
}

func (p *corpus) editFunctions() {
	s := pick(p.author, p.sources)
	for range p.author.between(1, 4) {
		pick(p.author, s.functions).edit(p.author)
	}
	p.log.write(s.path, s.text())
}

func (p *corpus) deleteFunction() {
	s := pick(p.author, p.sources)
	i := p.author.IntN(len(s.functions))
	s.functions = slices.Delete(s.functions, i, i+1)
	p.log.write(s.path, s.text())
}

func (p *corpus) renameSource() {
	s := pick(p.author, p.sources)
	p.log.remove(s.path)
	s.path = sourcePath(p.author)
	p.log.write(s.path, s.text())
}
