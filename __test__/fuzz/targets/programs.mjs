// Whole programs through the patched engine. What a script comes to, or the type of its error, must be as in V8.
import { createContext, Script } from 'node:vm';
import { inV8, run } from '../support.mjs';

function probe(text) {
  const { stringify } = JSON;
  // oxlint-disable-next-line no-eval -- the input is the program
  const evaluate = eval;
  const shown = (_, value) => (typeof value === 'bigint' || Object.is(value, -0) ? `${typeof value} ${value}` : value);
  try {
    return `gives ${stringify(evaluate(text), shown)}`;
  } catch (error) {
    return `throws ${error?.name}`;
  }
}

const code = `export default ${probe}`;
const script = new Script(`(${probe})(inputs)`);
/** These differ by design, or from one run to the next. */
const NOT_COMPARED = /Date|random|stack|globalThis|\bthis\b|console|inputs|caller|URL|[ab]to[ab]|Atomics/;

export async function check(input) {
  const text = input.toString();
  const own = await run({ code, inputs: text });
  if (!own?.ok || NOT_COMPARED.test(text)) return;
  const v8 = inV8(script, createContext({ inputs: text }, { microtaskMode: 'afterEvaluate' }));
  // Each has its own limits on depth and size.
  if (!v8 || v8.output === own.output || [v8.output, own.output].includes('throws RangeError')) return;
  throw new Error(`${JSON.stringify(text)}\nhere: ${own.output}\nV8:   ${v8.output}`);
}

export const seeds = [
  'let a=[3,,1];a.unshift(9,8);a.splice(1,2,...a);a[20]=1;a.length=9;a.shift();[a.sort(),a.concat(a).slice(2).reverse(),a.indexOf(1),a.join()]',
  'let o={a:1,b:2,c:3,d:4,e:5,0:1};delete o.b;let p={...o,get z(){return 1}};for(let k in p)o[k+k]=p[k];Object.freeze(p);[o,Object.entries(p)]',
  'let s="é";for(let i=0;i<90;i++)s=i%2?s+i:"я"+s;[s.slice(3,-9).padEnd(200,"x").replaceAll("1","$&$`").split("2",5),s<s+1,s.at(-1)]',
  'function*g(n){try{yield*n?g(n-1):[1,2]}finally{yield 0}}let[x,y=2,...r]=g(3);[x,y,r,new Set(r).size,[...new Map([[1,2]])]]',
  'class A{#p=1;static s=2;m(x){return #p in x}}class B extends A{m(){return super.m(new A)}};[new B().m(),B.s,2n**70n%7n,(.1).toString(3)]',
  'let f=(a,b)=>a+b*1.5|0,t=0,u=new Int16Array(4);for(let i=0;i<3e3;i++){u[i&3]=t=f(t,i>2900?"1":i);if(i%7)continue}[t,u,typeof f]',
  'let v=(x,y)=>({x,y}),d=(a,b)=>a.x<b.y?a:v(b.x*2,[a][0].y),o={x:1,get y(){return 2}},r=o;for(let i=0;i<99;i++)r=d(i%40?v(i,.5):o,i>90?v("1"):o);r',
  'let l=[],p=new Proxy([1,2],{get:(t,k)=>(l.push(String(k)),t[k])});a:for(var v of p)switch(v){case 1:continue a;default:break a}with({v:5})l.push(v);l',
  'let r=[];(async()=>{for await(let x of[1,Promise.resolve(2)])r.push(x)})();[1,2,3].flatMap((x,i,a)=>(a.pop(),[x])).map(Number).fill(0,1)',
];

export const finds = ['[3,,1 let]', 'class A{}let ', 'class A{#p;m(){#p in\u05c7}}', '({m()=>1})'];
