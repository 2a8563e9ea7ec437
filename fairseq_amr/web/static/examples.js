// Model-written graphs, each with something that a generator can get wrong.

export const EXAMPLES = {
  "A shared subject": `(w / want-01
   :ARG0 (g / girl
      :mod (l / little))
   :ARG1 (s / see-01
      :ARG0 g
      :ARG1 (f / flower
         :quant 3)))
`,
  "A name and a negation": `(k / know-01
   :polarity -
   :ARG0 (p / person
      :name (n / name :op1 "Ada" :op2 "Okafor"))
   :ARG1 (a / answer))
`,
  "Several graphs": `# ::id first
# ::snt The boy wants to go.
(w / want-01
   :ARG0 (b / boy)
   :ARG1 (g / go-02 :ARG0 b))

# ::id second
# ::snt Put 2 red blocks on the table.
(p / put-01 :mode imperative
   :ARG0 (y / you)
   :ARG1 (b / block :quant 2
      :ARG1-of (r / red-02))
   :ARG2 (t / table))
`,
  "A broken graph": `(s / sing-01
   :ARG0 (b / bird)
   :time
   :location (t / tree))
`,
};
